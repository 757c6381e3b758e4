package io.nvlog.derby;

import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.derby.script.SqlMain;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A database that was meant to have a ring, and has none, must not go unnoticed. */
class StockLogByMistakeTest extends DerbyTest {
  private static final String MODULES = "org/apache/derby/modules.properties";

  @Test
  void attributeWithDerbysPrefixGivesAWarning() throws Exception {
    Sql sql = db.onStock("create=true", "derby." + db.ringAttribute());

    assertWarned(sql, "derby.nvlog does nothing");
    assertThatThrownBy(() -> NvLogStatus.requireRing(sql.connection()))
        .hasFieldOrPropertyWithValue("SQLState", "XSLN2")
        .hasMessageContaining("nvlog=<file>");
  }

  @Test
  void attributeAsAPropertyGivesAWarning() throws Exception {
    Sql sql = withProperty("derby.nvlog", db.ring().toString(), () -> db.onStock("create=true"));

    assertWarned(sql, "Put nvlog= in the URL");
  }

  @Test
  void attributeThatComesAfterTheBootGivesAWarningUnlessItIsInEffect() throws Exception {
    assertThat(db.onStock("create=true").warnings()).isEmpty();
    assertWarned(db.onStock(db.ringAttribute()), "only when the database boots");
    db.shutDown();

    NvLogStatus.requireRing(db.onNvlog(db.ringAttribute(), SMALL_RING).connection());
    assertThat(db.onNvlog(db.ringAttribute(), "nvlogCapacity=1 MiB").warnings()).isEmpty();
    assertWarned(db.onNvlog("nvlogCapacity=2m"), "is on its ring");
  }

  @Test
  void mergedJarThatKeptOnlyDerbysListOfModulesFailsTheCheck() throws Exception {
    Path merged = home.resolve("merged");
    Path ours = Path.of(Child.locationOf(NvLogStatus.class));
    Folders.copy(ours, merged);
    Files.delete(merged.resolve(MODULES));
    String rest = Child.classPath(entry -> !Path.of(entry).equals(ours));

    assertThat(checkWith(merged + File.pathSeparator + rest)).contains("XSLN2", MODULES);
  }

  @Test
  void derbyThatIsTooOldToLinkRunsOnItsOwnLogAndIsToldOf() throws Exception {
    Path tests = Path.of(Child.locationOf(SqlMain.class));
    String rest = Child.classPath(entry -> !entry.matches(".*derby\\w*-10.*jar"));

    assertThat(checkWith(tests.resolveSibling("older-derby/derby.jar") + File.pathSeparator + rest))
        .contains("WARNING: nvlog is off", "connected", "XSLN2", "This is Derby 10.14");
  }

  private String checkWith(String classPath) throws Exception {
    String url = db.url("create=true", db.ringAttribute());
    List<String> english = List.of("-Duser.language=en");
    try (Child child = Child.start(home, classPath, english, Application.class.getName(), url)) {
      return String.join("\n", child.awaitExit());
    }
  }

  private void assertWarned(Sql sql, String phrase) throws SQLException, IOException {
    assertThat(sql.warnings()).singleElement().asString().startsWith("01N02").contains(phrase);
    assertThat(nvlogMessages())
        .anyMatch(line -> line.contains(phrase) && line.contains(db.folder().toString()));
  }

  /** Makes the check that the manual recommends. */
  static final class Application {
    private Application() {}

    static void main(String[] url) {
      try (Connection connection = DriverManager.getConnection(url[0])) {
        System.out.println("connected");
        NvLogStatus.requireRing(connection);
      } catch (SQLException e) {
        System.out.println(e.getSQLState() + " " + e.getMessage());
      }
    }
  }
}
