package io.nvlog.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * Does things to logs in a process of its own, and prints a line for each. It needs no library but
 * nvlog, so that any user can run it. Its arguments are pairs of a verb and a ring.
 */
final class Operator {
  private Operator() {}

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < args.length; i += 2) {
      String outcome;
      try {
        outcome = perform(args[i], Path.of(args[i + 1]));
      } catch (IOException e) {
        outcome = e.toString();
      }
      System.out.println(outcome);
    }
    Runtime.getRuntime().halt(0);
  }

  private static String perform(String verb, Path ring) throws IOException, InterruptedException {
    NvLogBuilder builder = NvLog.builder(ring).capacity(1 << 20).medium(Medium.FILE);
    Path archive = ring.resolveSibling("archive");
    if (Files.exists(archive)) {
      builder.archiveTo(archive);
    }
    switch (verb) {
      case "append" -> {
        try (NvLog log = builder.open()) {
          write(log, Files.exists(archive));
        }
      }
      case "crash" -> write(builder.open(), Files.exists(archive));
      case "read" -> builder.openMode(OpenMode.READ_ONLY).open().close();
      case "resize" -> NvLog.resize(ring, 2 << 20);
      case "delete" -> NvLog.delete(ring);
      case "durability" -> {
        try (NvLog log = builder.open()) {
          return log.durability().name();
        }
      }
      case "hide" -> {
        try (NvLog log = builder.open()) {
          for (String mode : List.of("---------", "rwx------")) {
            Files.setPosixFilePermissions(ring.getParent(), PosixFilePermissions.fromString(mode));
            Thread.sleep(mode.startsWith("-") ? 900 : 0);
            write(log, false);
          }
        }
      }
      default -> throw new IllegalArgumentException(verb);
    }
    return "ok";
  }

  private static void write(NvLog log, boolean archives) throws IOException {
    log.append("theirs".getBytes(UTF_8));
    if (archives) {
      log.archiveNow();
    }
  }
}
