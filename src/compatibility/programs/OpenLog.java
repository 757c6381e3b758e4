import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.error.NvLogException;
import java.io.IOException;
import java.nio.file.Path;

/** Reaches a log and its kept archive in each way, and prints a line on how each one went. */
public final class OpenLog {
  private interface Action {
    void run() throws IOException;
  }

  private OpenLog() {}

  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[0]);
    Path archive = Path.of(args[1]);
    attempt(() -> NvLog.describe(file));
    attempt(() -> NvLog.builder(file).openMode(OpenMode.READ_ONLY).open().close());
    attempt(() -> NvLog.builder(file).archiveTo(archive).keepArchive(true).open().close());
    attempt(() -> NvLog.resize(file, 2 << 20));
    attempt(() -> NvLog.replayArchive(archive, 0, Long.MAX_VALUE, _ -> {}));
  }

  private static void attempt(Action action) throws IOException {
    try {
      action.run();
      IO.println("opened");
    } catch (NvLogException e) {
      IO.println(e);
    }
  }
}
