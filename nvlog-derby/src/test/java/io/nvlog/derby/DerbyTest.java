package io.nvlog.derby;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.abort;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder and a database in it, and shuts down whatever it leaves running. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class DerbyTest {
  /** Held here, or it would be collected along with its level. */
  private static final Logger NVLOG = Logger.getLogger("io.nvlog");

  static {
    NVLOG.setLevel(Level.SEVERE); // it warns of every crash, and of every ring in memory
  }

  Path home;
  Database db;

  private final List<Database> databases = new ArrayList<>();

  @BeforeEach
  final void nameDatabase(@TempDir(factory = Homes.class) Path folder) throws IOException {
    home = folder.toRealPath();
    db = database("db");
  }

  @AfterEach
  final void shutDownAll() {
    databases.forEach(Database::stopIfBooted);
    Storage.current = new Storage();
  }

  final Database database(String name) {
    return database(home.resolve(name), home.resolve(name + ".ring"));
  }

  final Database database(Path folder, Path ring) {
    databases.add(new Database(folder, ring));
    return databases.getLast();
  }

  static <T> T withProperty(String key, String value, Callable<T> action) throws Exception {
    System.setProperty(key, value);
    try {
      return action.call();
    } finally {
      System.clearProperty(key);
    }
  }

  /** Returns the lines of {@code derby.log} that nvlog has written, in this test and others. */
  static List<String> nvlogMessages() throws IOException {
    Path log = Path.of(System.getProperty("derby.stream.error.file", "derby.log"));
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      return lines.filter(line -> line.startsWith("nvlog: ")).toList();
    }
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Skips the test, or fails it where the build requires libpmem, if the medium cannot work. */
  final void assumeAvailable(Medium medium) throws IOException {
    Path probe = home.resolve("probe.ring");
    try {
      NvLog.builder(probe).capacity(1 << 20).medium(medium).open().close();
      NvLog.delete(probe);
    } catch (MediumUnavailableException e) {
      if (Boolean.getBoolean("nvlog.requireLibpmem")) {
        throw e;
      }
      abort(e.getMessage());
    }
  }
}
