package io.nvlog.internal.medium;

import io.nvlog.Medium;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.internal.medium.Disk.Mapping;
import io.nvlog.internal.medium.MappedDevice.Backing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import jdk.nio.mapmode.ExtendedMapMode;

/**
 * Picks the {@link Device} for a path and a medium. Only the kernel is believed about DAX, because
 * {@code PMEM_IS_PMEM_FORCE} makes libpmem say yes to anything.
 */
final class Devices {
  private Devices() {}

  static Device mapFile(Path file, Mapping mapping) throws IOException {
    if (mapping.readOnly()) {
      return new PageCacheDevice(MappedFile.ofFile(file, MapMode.READ_ONLY, true), Backing.DISK);
    }
    return switch (mapping.medium()) {
      case AUTO -> {
        try {
          yield daxFile(file);
        } catch (MediumUnavailableException e) {
          yield plainFile(file);
        }
      }
      case PMEM -> daxFile(file);
      case FILE -> plainFile(file);
      case EMULATED_PMEM -> {
        refuseIf(Pmem.problem(), file, "EMULATED_PMEM needs libpmem: ");
        yield new LibpmemDevice(
            mapWritable(file), Mounts.backingOf(file), mapping.writeLatencyNanos());
      }
      case PAGE_CACHE -> new PageCacheDevice(mapWritable(file), Mounts.backingOf(file));
    };
  }

  static Device mapDevice(Path device, Mapping mapping) throws IOException {
    if (!isDaxDevice(device)) {
      throw new LogFormatException(device, "this is neither a regular file nor a DAX device");
    }
    if (!mapping.readOnly() && mapping.medium() != Medium.AUTO && mapping.medium() != Medium.PMEM) {
      throw new MediumUnavailableException(
          device, "a DAX device takes only PMEM, not " + mapping.medium(), null);
    }
    refuseIf(libpmemProblem(), device, "a DAX device needs libpmem: ");
    return new LibpmemDevice(MappedFile.ofDevice(device), Backing.DAX, 0);
  }

  private static Device daxFile(Path file) throws IOException {
    MappedFile mapped;
    try {
      mapped = MappedFile.ofFile(file, ExtendedMapMode.READ_WRITE_SYNC, false);
    } catch (FileNotFoundException | FileSystemException e) {
      throw e;
    } catch (IOException | UnsupportedOperationException e) {
      throw new MediumUnavailableException(
          file,
          "PMEM needs a DAX file system or device, and this is neither; use AUTO, or"
              + " EMULATED_PMEM for tests",
          e);
    }
    if (libpmemProblem().isEmpty()) {
      return new LibpmemDevice(mapped, Backing.DAX, 0);
    }
    if (!JdkDaxDevice.canFlush()) {
      mapped.close();
      refuseIf(libpmemProblem(), file, "without the C2 compiler, PMEM needs libpmem: ");
    }
    return new JdkDaxDevice(mapped);
  }

  private static Device plainFile(Path file) throws IOException {
    return Resources.gather(
        resources ->
            new FileDevice(resources.add(MappedFile.ofFile(file, MapMode.READ_ONLY, false))));
  }

  private static MappedFile mapWritable(Path file) throws IOException {
    return MappedFile.ofFile(file, MapMode.READ_WRITE, false);
  }

  /** Returns why libpmem cannot be trusted with real persistent memory. */
  private static Optional<String> libpmemProblem() {
    String noFlush = System.getenv("PMEM_NO_FLUSH");
    return noFlush == null || noFlush.equals("0")
        ? Pmem.problem()
        : Optional.of("PMEM_NO_FLUSH turns its flushes off; unset that variable");
  }

  private static void refuseIf(Optional<String> problem, Path path, String prefix)
      throws MediumUnavailableException {
    if (problem.isPresent()) {
      throw new MediumUnavailableException(path, prefix + problem.get(), null);
    }
  }

  private static boolean isDaxDevice(Path device) throws IOException {
    String number = Mounts.deviceName((Long) Files.getAttribute(device, "unix:rdev"));
    Path subsystem = Path.of("/sys/dev/char", number, "subsystem");
    return Files.exists(subsystem) && subsystem.toRealPath().endsWith("dax");
  }
}
