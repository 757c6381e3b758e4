package io.nvlog.cli;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Sheet;
import io.nvlog.cli.output.Terminal;
import io.nvlog.cli.scratch.Scratch;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Pmem;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Tries a folder out. */
@Command(
    name = "probe",
    header = "Tells what a folder offers a log, and measures commits there.",
    description = "It writes a log of 8 MiB in a new folder inside DIR, and deletes both.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar probe /mnt/pmem",
      "  java -jar nvlog-cli.jar probe --millis 10000 --json /var/lib/orders"
    })
final class ProbeCommand extends ToolCommand {
  private static final Path REGIONS = Path.of("/sys/bus/nd/devices");

  @Parameters(index = "0", paramLabel = "DIR", description = "Where the log would be.")
  Path folder;

  @Option(
      names = "--millis",
      paramLabel = "N",
      description = "How long to measure each medium. The default is 1000.")
  int millis = 1000;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    require(millis > 0, "--millis must be positive, and is " + millis);
    if (!Files.isDirectory(folder)) {
      throw disk.exists(folder)
          ? new NotDirectoryException(folder.toString())
          : new NoSuchFileException(folder.toString());
    }
    List<Latency> results = new ArrayList<>();
    try (Scratch scratch = Scratch.in(folder, "nvlog-probe-")) {
      results.add(measure(terminal, scratch, Medium.AUTO));
      if (results.getFirst().medium() == Medium.PMEM) {
        results.add(measure(terminal, scratch, Medium.FILE));
      }
      results.add(measure(terminal, scratch, Medium.PAGE_CACHE));
    }
    describe(results.getFirst()).print(terminal, json);
    for (Latency result : results) {
      describeLatency(result).print(terminal, json);
    }
    return Exit.OK;
  }

  private Latency measure(Terminal terminal, Scratch scratch, Medium medium) throws IOException {
    if (!quiet) {
      terminal.tell("measuring " + medium + " for " + millis + " ms");
    }
    return Latency.measure(scratch.folder().resolve("ring"), medium, Duration.ofMillis(millis));
  }

  private Sheet describe(Latency auto) throws IOException {
    boolean dax = auto.medium() == Medium.PMEM;
    boolean eadr = dax && cachesPersist(REGIONS);
    Optional<String> libpmem = Pmem.problem();
    long freeBytes = folder.toFile().getUsableSpace();
    return new Sheet("probe")
        .add("path", "path", folder)
        .add("fileSystem", "file system", fileSystem())
        .add("freeBytes", freeBytes)
        .line("free", Amounts.bytes(freeBytes))
        .add("dax", dax)
        .line("DAX", dax ? "yes" : "no")
        .add("eadr", eadr)
        .line("eADR", eadr ? "yes: the CPU's caches survive a power loss" : "no")
        .add("libpmem", libpmem.isEmpty())
        .line("libpmem", libpmem.map(problem -> "no: " + problem).orElse("yes"))
        .add("auto", auto.medium())
        .add("durability", auto.durability())
        .line("AUTO picks", auto.medium() + ", which survives " + describe(auto.durability()))
        .line(
            "commit latency",
            "of one thread, with records of " + Latency.PAYLOAD_LENGTH + " bytes");
  }

  private String fileSystem() {
    try {
      return Files.getFileStore(folder).type();
    } catch (IOException e) {
      return "unknown"; // the mount table can be out of reach in a chroot
    }
  }

  /** Tells whether the firmware promises that of every region, which is what libpmem asks too. */
  static boolean cachesPersist(Path devices) throws IOException {
    boolean any = false;
    try (DirectoryStream<Path> regions = Files.newDirectoryStream(devices, "region*")) {
      for (Path region : regions) {
        if (!Files.readString(region.resolve("persistence_domain")).strip().equals("cpu_cache")) {
          return false;
        }
        any = true;
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    return any;
  }

  private static Sheet describeLatency(Latency result) {
    return new Sheet("latency")
        .add("medium", result.medium())
        .add("durability", result.durability())
        .add("commits", result.commits())
        .add("medianNanos", result.medianNanos())
        .add("p99Nanos", result.p99Nanos())
        .line(
            "  " + result.medium(),
            String.format(
                Locale.ROOT,
                "median %.2f us, 99%% within %.2f us (%s); survives %s",
                result.medianNanos() / 1e3,
                result.p99Nanos() / 1e3,
                Amounts.count(result.commits(), "commit"),
                describe(result.durability())));
  }

  private static String describe(Durability durability) {
    return switch (durability) {
      case POWER_LOSS -> "a power loss";
      case PROCESS_CRASH -> "a crash of the process, but not a power loss";
    };
  }
}
