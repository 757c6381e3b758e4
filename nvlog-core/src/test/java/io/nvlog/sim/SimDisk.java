package io.nvlog.sim;

import io.nvlog.Medium;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.MountId;
import io.nvlog.internal.medium.Observed;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Step.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The file system as one process sees it. A file can be created without creating its folder. */
final class SimDisk implements Disk {
  private static final int WRITER = -1;

  private final Machine machine;
  private final Storage storage;

  /** The number of readers of each claimed ring, or {@link #WRITER}. */
  private final Map<Path, Integer> claims = new HashMap<>();

  SimDisk(Machine machine, Storage storage) {
    this.machine = machine;
    this.storage = storage;
  }

  @Override
  public long bootId() {
    return storage.bootId;
  }

  @Override
  public Optional<MountId> mountOf(Path file) {
    return Optional.of(new MountId("/sys/fs/sim/disk", storage.mountNumber, 0));
  }

  @Override
  public boolean isCutOffFrom(MountId mount, Path file) {
    return mount.number() != storage.mountNumber;
  }

  @Override
  public boolean exists(Path path) {
    synchronized (storage) {
      return storage.names.containsKey(path) || storage.folders.contains(path);
    }
  }

  @Override
  public boolean isDevice(Path path) {
    synchronized (storage) {
      SimFile file = storage.names.get(path);
      return file != null && file.isDevice;
    }
  }

  @Override
  public long size(Path file) throws IOException {
    synchronized (storage) {
      return find(file).size();
    }
  }

  @Override
  public List<Path> list(Path folder) {
    synchronized (storage) {
      return storage.names.keySet().stream()
          .filter(name -> folder.equals(name.getParent()))
          .toList();
    }
  }

  @Override
  public boolean isSame(Path first, Path second) {
    return first.equals(second) && exists(first);
  }

  @Override
  public Disk permitting(Set<PosixFilePermission> permissions) {
    return this;
  }

  @Override
  public Disk like(Path file) {
    return this;
  }

  @Override
  public Disk exactlyLike(Path file) {
    return this;
  }

  @Override
  public void createFolder(Path folder) {
    machine.change(() -> storage.folders.add(folder));
  }

  @Override
  public Output create(Path path, long expectedSize) throws IOException {
    SimFile[] created = new SimFile[1];
    perform(Kind.CREATE, path, () -> created[0] = storage.create(path));
    return new SimOutput(path, created[0]);
  }

  @Override
  public Input open(Path path) throws IOException {
    SimFile file = find(path);
    return new Input() {
      @Override
      public void read(long offset, byte[] target, int from, int length) throws IOException {
        machine.mayPreempt();
        synchronized (storage) {
          if (offset + length > file.size()) {
            throw new EOFException(path.toString());
          }
          file.read(offset, target, from, length);
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void rename(Path source, Path target) throws IOException {
    SimFile file = find(source);
    perform(Kind.RENAME, target, () -> storage.relink(source, target, file));
  }

  @Override
  public void delete(Path path) throws IOException {
    perform(
        Kind.DELETE,
        path,
        () -> {
          storage.folders.remove(path);
          if (storage.names.containsKey(path)) {
            storage.relink(path, null, storage.names.get(path));
          }
        });
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    perform(Kind.SYNC_FOLDER, folder, () -> storage.syncFolder(folder));
  }

  @Override
  public Path resolve(Path path) {
    return path.toAbsolutePath().normalize();
  }

  @Override
  public Claim claim(Path ring, boolean readOnly) throws IOException {
    synchronized (claims) {
      int holders = claims.getOrDefault(ring, 0);
      if (holders == WRITER || (holders > 0 && !readOnly)) {
        throw new LogLockedException(ring, "the log is open already");
      }
      claims.put(ring, readOnly ? holders + 1 : WRITER);
    }
    return new Claim() {
      @Override
      public void lockRing() {}

      @Override
      public void close() {
        synchronized (claims) {
          claims.computeIfPresent(ring, (_, holders) -> holders > 1 ? holders - 1 : null);
        }
      }
    };
  }

  @Override
  public Device map(Path ring, Mapping mapping) throws IOException {
    SimFile file = find(ring);
    boolean dax = storage.dax || file.isDevice;
    Medium medium = mapping.medium();
    if (mapping.readOnly() && !file.isDevice) {
      medium = Medium.PAGE_CACHE;
    } else if (medium == Medium.AUTO) {
      medium = dax ? Medium.PMEM : Medium.FILE;
    } else if (medium == Medium.PMEM ? !dax : file.isDevice) {
      throw new MediumUnavailableException(ring, "this storage does not take " + medium, null);
    }
    return new SimDevice(machine, storage, ring, file, medium, mapping.readOnly());
  }

  @Override
  public Observed observe(Path ring) throws IOException {
    SimFile file = find(ring);
    Device device = new SimDevice(machine, storage, ring, file, Medium.PAGE_CACHE, true);
    return new Observed() {
      @Override
      public Device device() {
        return device;
      }

      @Override
      public void sync() throws IOException {
        device.sync(0, file.size());
      }

      @Override
      public void flush(long offset, long length) throws IOException {
        device.sync(offset, length);
      }

      @Override
      public void close() throws IOException {
        device.close();
      }
    };
  }

  private SimFile find(Path path) throws NoSuchFileException {
    synchronized (storage) {
      SimFile file = storage.names.get(path);
      if (file == null) {
        throw new NoSuchFileException(path.toString());
      }
      return file;
    }
  }

  private void perform(Kind kind, Path path, Runnable change) throws IOException {
    Outcome outcome = machine.step(kind, path, 0);
    if (outcome == Outcome.FAIL) {
      throw new InjectedFault(kind, path);
    }
    if (outcome == Outcome.PROCEED) {
      machine.change(change);
    }
  }

  private final class SimOutput implements Output {
    private final Path path;
    private final SimFile file;

    SimOutput(Path path, SimFile file) {
      this.path = path;
      this.file = file;
    }

    @Override
    public void write(byte[] source, int length) throws IOException {
      perform(Kind.WRITE, path, () -> file.write(file.size(), source, 0, length, SimFile.SECTOR));
    }

    @Override
    public void sync() throws IOException {
      try {
        perform(Kind.SYNC_FILE, path, () -> file.sync(0, file.size(), Long.MAX_VALUE, null));
      } catch (InjectedFault e) {
        machine.change(() -> file.sync(0, file.size(), Long.MAX_VALUE, machine.random));
        throw e;
      }
    }

    @Override
    public void close() {}
  }
}
