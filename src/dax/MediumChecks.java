import io.nvlog.Durability;
import io.nvlog.LogInfo;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.error.TooLargeException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * What needs real DAX and no crash: the choice of medium, and the life of a log on a device.
 *
 * <p>Arguments: a DAX folder, an ordinary folder, a blank DAX device, the state of libpmem, and
 * where it is unusable, the word by which a refusal has to name the reason.
 */
final class MediumChecks {
  private static final long CAPACITY = 1 << 20;

  private MediumChecks() {}

  private interface Action {
    void run() throws IOException;
  }

  public static void main(String[] args) throws IOException {
    Path daxFile = Path.of(args[0], "check.nvlog");
    Path plainFile = Path.of(args[1], "check.nvlog");
    Path device = Path.of(args[2]);

    refused(MediumUnavailableException.class, "DAX", () -> open(small(plainFile, Medium.PMEM)));
    roundTrip(plainFile, Medium.FILE, false);
    switch (args[3]) {
      case "with-libpmem" -> {
        roundTrip(daxFile, Medium.PMEM, true);
        changeMediumAndSize(daxFile);
        liveOnDevice(device);
      }
      case "libpmem-unusable" -> {
        roundTrip(daxFile, Medium.PMEM, false);
        refused(MediumUnavailableException.class, args[4], () -> open(NvLog.builder(device)));
      }
      case "neither-libpmem-nor-c2" -> {
        refused(MediumUnavailableException.class, "C2", () -> open(small(daxFile, Medium.PMEM)));
        roundTrip(daxFile, Medium.FILE, false);
      }
      default -> throw new IllegalArgumentException(args[3]);
    }
    System.out.println("ok " + String.join(" ", List.of(args).subList(3, args.length)));
  }

  private static void roundTrip(Path file, Medium expected, boolean libpmem) throws IOException {
    for (int run = 0; run < 2; run++) {
      try (NvLog log = small(file, Medium.AUTO).open()) {
        same(expected, log.medium());
        same(libpmem, log.usesLibpmem());
        same(Durability.POWER_LOSS, log.durability());
        replayThenAppend(log, run);
      }
    }
    NvLog.delete(file);
  }

  private static void changeMediumAndSize(Path file) throws IOException {
    List<Medium> media = List.of(Medium.PMEM, Medium.FILE, Medium.PAGE_CACHE, Medium.PMEM);
    for (int run = 0; run < media.size(); run++) {
      try (NvLog log = small(file, media.get(run)).open()) {
        same(CAPACITY * (run + 1), log.capacity());
        replayThenAppend(log, run);
      }
      NvLog.resize(file, CAPACITY * (run + 2));
    }
    NvLog.delete(file);
  }

  private static void liveOnDevice(Path device) throws IOException {
    refused(NoSuchFileException.class, "no log", () -> open(device, OpenMode.OPEN_ONLY));
    refused(LogFormatException.class, "not an nvlog", () -> NvLog.describe(device));
    refused(MediumUnavailableException.class, "only PMEM", () -> open(small(device, Medium.FILE)));
    refused(TooLargeException.class, "room", () -> open(NvLog.builder(device).capacity(1L << 40)));

    UUID id;
    try (NvLog log = NvLog.builder(device).openMode(OpenMode.CREATE_ONLY).open()) {
      same(Medium.PMEM, log.medium());
      same(Durability.POWER_LOSS, log.durability());
      same(true, log.capacity() > 200 * CAPACITY);
      replayThenAppend(log, 0);
      refused(LogLockedException.class, "open", () -> open(NvLog.builder(device)));
      id = log.id();
    }
    refused(FileAlreadyExistsException.class, "dax", () -> open(device, OpenMode.CREATE_ONLY));
    try (NvLog log = NvLog.builder(device).openMode(OpenMode.OPEN_ONLY).open()) {
      replayThenAppend(log, 1);
    }
    try (NvLog log = NvLog.builder(device).openMode(OpenMode.READ_ONLY).open()) {
      expectRecords(log, 2);
    }
    LogInfo info = NvLog.describe(device);
    same(id, info.id());
    same(true, info.closedCleanly());

    // The first log's frames are still on the device, and must not show in the second.
    NvLog.delete(device);
    same(true, Files.exists(device));
    refused(LogFormatException.class, "not an nvlog", () -> NvLog.describe(device));
    try (NvLog log = small(device, Medium.PMEM).open()) {
      same(false, id.equals(log.id()));
      same(CAPACITY, log.capacity());
      replayThenAppend(log, 0);
    }
    NvLog.delete(device);
  }

  private static void replayThenAppend(NvLog log, int run) throws IOException {
    expectRecords(log, run);
    log.append(new byte[] {(byte) run});
  }

  private static void expectRecords(NvLog log, int count) throws IOException {
    List<LogRecord> records = new ArrayList<>();
    log.replay(records::add);
    same(count, records.size());
    for (int i = 0; i < count; i++) {
      same((byte) i, records.get(i).toByteArray()[0]);
    }
  }

  private static NvLogBuilder small(Path path, Medium medium) {
    return NvLog.builder(path).capacity(CAPACITY).medium(medium);
  }

  private static void open(Path path, OpenMode mode) throws IOException {
    open(NvLog.builder(path).openMode(mode));
  }

  private static void open(NvLogBuilder builder) throws IOException {
    builder.open().close();
  }

  private static void refused(Class<? extends IOException> type, String word, Action action) {
    try {
      action.run();
    } catch (IOException e) {
      if (type.isInstance(e) && e.getMessage().contains(word)) {
        return;
      }
      throw new AssertionError("expected " + type.getSimpleName() + " with '" + word + "'", e);
    }
    throw new AssertionError("expected " + type.getSimpleName() + ", and nothing was thrown");
  }

  private static void same(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", and got " + actual);
    }
  }
}
