package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.nvlog.NvLog;
import io.nvlog.derby.script.SqlMain;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.apache.derby.jdbc.EmbeddedDataSource;
import org.junit.jupiter.api.Test;

/** The ways in which people run Derby. */
class DeploymentTest extends DerbyTest {
  @Test
  void networkClientCreatesCommitsAndReadsARefusal() throws Exception {
    try (var server = new Server()) {
      Sql sql = server.connect(db, "create=true", db.ringAttribute(), SMALL_RING, NO_DRAIN);
      assertThatThrownBy(() -> NvLogStatus.requireRing(sql.connection()))
          .hasMessageContaining("CREATE_FUNCTION");
      assertThat(sql.run(NvLogStatus.CREATE_FUNCTION).strings(NvLogStatus.QUERY))
          .containsExactly(db.ring().toString());
      NvLogStatus.requireRing(sql.connection());
      sql.createT().insert(1).connection().close();
      db.crash();

      Path aside = Files.move(db.ring(), home.resolve("aside"));
      assertThatThrownBy(() -> server.connect(db))
          .hasMessageContaining("XSLN1"); // of a boot's next exception, Derby sends only the state
      Files.move(aside, db.ring());
      server.connect(db).assertT(1).connection().close();
      db.crash();

      Files.delete(db.ring());
      Sql onStock = server.connect(db, Database.ACCEPT_LOSS, "nvlogDetach=true");
      assertThat(nvlogMessages()) // Derby sends a client no warning about its connection
          .anyMatch(line -> line.contains("as asked: " + db.ring() + " is missing"));
      assertThatThrownBy(() -> NvLogStatus.requireRing(onStock.connection()))
          .hasMessageContaining("on the stock log");
      onStock.connection().close();
    }
  }

  @Test
  void ijFindsTheRingBesideTheDatabaseAndTheLogNamesIt() throws Exception {
    Path system = Files.createDirectory(home.resolve("system"));
    Path script =
        Files.writeString(
            home.resolve("script.sql"),
            """
            connect 'jdbc:derby:db;create=true;nvlog=db.ring;nvlogMedium=page-cache;nvlogCapacity=1m';
            create table t (n int);
            insert into t values 1;
            connect 'jdbc:derby:memory:scratch;create=true;nvlog=scratch.ring';
            """);
    List<String> options = List.of("-Dderby.system.home=" + system);

    try (Child ij = Child.start(home, options, org.apache.derby.tools.ij.class, script)) {
      assertThat(ij.awaitExit()).noneMatch(line -> line.contains("ERROR"));
    }

    Database created = database(system.resolve("db"), system.resolve("db.ring"));
    assertThat(home.resolve("child.log"))
        .content()
        .contains("ring " + created.ring() + ", medium PAGE_CACHE, durability PROCESS_CRASH")
        .contains("scratch gets no ring");
    created.onNvlog().assertT(1);
  }

  @Test
  void poolOverADataSourceRecoversTheDatabaseWhenItReconnects() throws Exception {
    var source = new EmbeddedDataSource();
    source.setDatabaseName(db.folder().toString());
    source.setCreateDatabase("create");
    source.setConnectionAttributes(String.join(";", db.ringAttribute(), SMALL_RING, NO_DRAIN));
    try (var pool = new HikariDataSource()) {
      pool.setDataSource(source);
      pool.setMaximumPoolSize(1);
      try (Connection connection = pool.getConnection()) {
        new Sql(connection).createT().insert(1);
        db.crash();
        pool.evictConnection(connection);
      }
      try (Connection connection = pool.getConnection()) {
        new Sql(connection).assertT(1);
        NvLogStatus.requireRing(connection);
      }
    }
    assertThat(db.status().ring()).isEqualTo(db.ring());
  }

  @Test
  void severalDatabasesShareAJvmAndFailAlone() throws Exception {
    Database second = database("second");
    Database stock = database("stock");
    Bank.createTables(db.create(PAGE_CACHE));
    Bank.createTables(second.create("nvlogMedium=file"));
    Sql onStock = stock.onStock("create=true").createT();
    Bank running = Bank.open(db, 0);
    Set<Long> inSecond = Bank.open(second, 0).awaitCommits(100).close();

    second.crash();

    Bank.audit(second.onNvlog(), inSecond);
    onStock.insert(1);
    Set<Long> inFirst = running.awaitCommits(100).close();
    Bank.audit(db.onNvlog(), inFirst);
    db.shutDown();
    while (Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("nvlog-drainer " + db.folder()))) {
      Thread.sleep(1); // a thread that outlived its database would hang the test
    }
  }

  @Test
  void modulePathWorksWithTheDocumentedFlagsAndIsGuardedWithoutHalfOfThem() throws Exception {
    String manual =
        Files.readString(Path.of(System.getProperty("basedir", ""), "../docs/derby.md"));
    List<String> options = new ArrayList<>(manual.lines().filter(l -> l.startsWith("--")).toList());
    options.add("--module-path=" + modulePath());
    List<String> registration = manual.lines().filter(l -> l.startsWith("derby.module.")).toList();
    Files.write(home.resolve("derby.properties"), registration);

    String early = "nvlogEarlyLockRelease=true";
    assertThat(
            runOnModulePath(
                options,
                db.url("create=true", db.ringAttribute(), SMALL_RING, PAGE_CACHE, NO_DRAIN),
                NvLogStatus.CREATE_FUNCTION,
                NvLogStatus.QUERY,
                "CALL SYSCS_UTIL.SYSCS_BACKUP_DATABASE('backups')",
                "CREATE TABLE T (N INT)",
                "INSERT INTO T VALUES 1"))
        .containsExactly(db.ring().toString());
    Files.write(home.resolve("derby.properties"), registration.subList(1, 2));
    assertThat(String.join("\n", runOnModulePath(options, db.url()))).contains("NvLogFactory");

    // What a database needed before it could release locks early or check a login is still enough.
    Files.write(home.resolve("derby.properties"), registration.subList(0, 2));
    List<String> fewer =
        options.stream().filter(o -> !o.matches(".*\\.(jdbc|locks|sql[.a-z]*)=.*")).toList();
    assertThat(runOnModulePath(fewer, db.url(), "SELECT N FROM T")).containsExactly("1");

    Files.write(home.resolve("derby.properties"), registration);
    assertThat(
            runOnModulePath(
                options,
                db.url("restoreFrom=backups/db", "nvlogCapacity=2"),
                db.url(early),
                "UPDATE T SET N = 2",
                "SELECT N FROM T"))
        .satisfiesExactly(
            boot -> assertThat(boot).startsWith("XJ040"),
            reason -> assertThat(reason).startsWith("XJ05B"),
            row -> assertThat(row).isEqualTo("2"));
    assertThat(home.resolve("child.log")).content().contains("releases locks early");
  }

  private List<String> runOnModulePath(List<String> options, Object... script) throws Exception {
    String tests = Child.locationOf(SqlMain.class);
    try (Child child = Child.start(home, tests, options, SqlMain.class.getName(), script)) {
      return child.awaitExit();
    }
  }

  /** The tests run before this module's jar is built, so they make one of their own. */
  private String modulePath() throws Exception {
    String ours = Child.locationOf(NvLogFactory.class);
    String jar = home.resolve("io.nvlog.derby.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", ours, ".");
    String derby = Child.classPath(entry -> entry.matches(".*derby(shared|tools)?-10.*jar"));
    return String.join(File.pathSeparator, jar, Child.locationOf(NvLog.class), derby);
  }
}
