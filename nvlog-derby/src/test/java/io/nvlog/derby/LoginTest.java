package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Derby boots a database before it checks the login, yet only the owner changes the settings. */
class LoginTest extends DerbyTest {
  private static final String OWNER = "user=app;password=right";
  private static final String CLERK = "user=clerk;password=right";
  private static final String STRANGER = "user=app;password=wrong";
  private static final String LOGIN_REFUSED = "08004";
  private static final String DETACH = "nvlogDetach=true";

  private Path otherRing;

  @BeforeEach
  void createWithUsers() throws SQLException {
    otherRing = home.resolve("other.ring");
    Sql sql = db.create("nvlogMedium=file", NO_DRAIN, OWNER).createT().insert(1);
    sql.call("CREATE_USER", "APP", "right").call("CREATE_USER", "CLERK", "right");
    db.shutDown(OWNER);
  }

  @AfterEach
  void shutDownAsOwner() {
    if (db.isBooted()) {
      db.shutDown(OWNER);
    }
  }

  @Test
  void failedLoginAndOtherUsersChangeNothing() throws Exception {
    Map<String, String> settings = storedSettings();

    for (String change : List.of(PAGE_CACHE, "nvlog=" + otherRing, "nvlogCapacity=9m", DETACH)) {
      assertThat(db.failure(STRANGER, change).getSQLState()).isEqualTo(LOGIN_REFUSED);
      SQLException clerks = db.failure(CLERK, change);
      assertThat(clerks.getSQLState()).isEqualTo(LOGIN_REFUSED);
      assertThat(clerks.getMessage()).contains("Only the database's owner");

      assertThat(db.onNvlog(CLERK).warnings()).isEmpty();
      assertThat(db.status())
          .extracting("ring", "medium", "capacityBytes")
          .containsExactly(db.ring(), Medium.FILE, 4L << 20);
      db.shutDown(OWNER);
      assertThat(storedSettings()).as(change).isEqualTo(settings);
    }
    assertThat(filesBesideTheDatabase()).allMatch(name -> name.startsWith("db.ring"));
  }

  @Test
  void failedLoginThroughTheNetworkServerChangesNothing() throws Exception {
    Map<String, String> settings = storedSettings();

    try (var server = new Server()) {
      assertThatThrownBy(() -> server.connect(db, STRANGER, "nvlog=" + otherRing, PAGE_CACHE))
          .hasFieldOrPropertyWithValue("SQLState", LOGIN_REFUSED);
      assertThat(storedSettings()).isEqualTo(settings);
      assertThat(otherRing).doesNotExist();

      server.connect(db, OWNER, PAGE_CACHE).assertT(1).connection().close();
      assertThat(db.status().medium()).isEqualTo(Medium.PAGE_CACHE);
    }
  }

  @Test
  void ownerChangesTheSettingsAfterAFailedLoginHasRecoveredTheDatabase() throws Exception {
    db.onNvlog(OWNER).insert(2);
    db.crash(OWNER);
    db.failure(STRANGER, DETACH);

    db.onNvlog(OWNER, "nvlog=" + otherRing).assertT(1, 2).insert(3);

    assertThat(db.status().ring()).isEqualTo(otherRing);
    assertThat(db.ring()).doesNotExist();
    db.crash(OWNER);
    db.onStock(OWNER, DETACH).assertT(1, 2, 3);
  }

  @Test
  void failedLoginGivesAStockDatabaseNoRing() throws Exception {
    db.onStock(OWNER, DETACH);
    db.shutDown(OWNER);

    db.failure(STRANGER, "nvlog=" + otherRing);

    db.onStock(CLERK);
    assertThat(storedSettings()).isEmpty();
    assertThat(filesBesideTheDatabase()).noneMatch(name -> name.startsWith("other"));
  }

  @Test
  void earlyLockReleaseIsTheOwnersToo() throws Exception {
    String early = "nvlogEarlyLockRelease=";
    db.failure(STRANGER, DETACH);
    assertThat(db.onNvlog(OWNER, early + true).warnings())
        .singleElement()
        .asString()
        .contains("01N02", "Boot the database again");
    db.shutDown(OWNER);

    db.failure(STRANGER, early + false);

    assertThat(db.onNvlog(CLERK).warnings()).isEmpty();
    assertThat(db.lockFactory()).isInstanceOf(NvLockFactory.class);
  }

  @Test
  void ownerEncryptsAndChangesTheSettingsInOneUrl() throws Exception {
    db.onNvlog(OWNER, "dataEncryption=true;bootPassword=the-password", PAGE_CACHE).assertT(1);

    assertThat(db.status().medium()).isEqualTo(Medium.PAGE_CACHE);
  }

  @Test
  void administratorCanForbidTheOneAttributeThatActsBeforeTheLogin() throws Exception {
    db.onNvlog(OWNER).insert(2);
    db.crash(OWNER);
    Path aside = Files.move(db.ring(), home.resolve("aside"));

    SQLException refusal =
        withProperty(
            "derby.nvlog.forbidAcceptLoss", "true", () -> db.refusal(STRANGER, ACCEPT_LOSS));

    assertThat(refusal.getMessage()).contains("forbidden nvlogAcceptLoss");
    Files.move(aside, db.ring());
    db.onNvlog(OWNER).assertT(1, 2);
  }

  @Test
  void derbyStillKnowsItsOwnAuthenticationServices() throws Exception {
    Database open = database("open");
    Sql sql = open.create(PAGE_CACHE);
    sql.call("SET_DATABASE_PROPERTY", "derby.database.sqlAuthorization", "true");
    sql.call("SET_DATABASE_PROPERTY", "derby.user.clerk", "right");
    sql.call("SET_DATABASE_PROPERTY", "derby.user.app", "right");
    open.shutDown();
    assertThat(open.onNvlog().warnings()).singleElement().asString().startsWith("01J14");
    open.onNvlog().call("SET_DATABASE_PROPERTY", "derby.connection.requireAuthentication", "true");
    open.shutDown("user=anybody"); // with no logins, Derby does not ask for the owner

    Sql builtIn = open.onNvlog(OWNER);
    assertThatThrownBy(() -> builtIn.run("CREATE ROLE CLERK"))
        .hasMessageContaining("already exists");
    open.shutDown(OWNER);
  }

  private Map<String, String> storedSettings() throws IOException {
    return ServiceProperties.settingsIn(ServiceProperties.read(new DatabaseFolder(db.folder())));
  }

  private Stream<String> filesBesideTheDatabase() {
    return Stream.of(home.toFile().list()).filter(name -> !name.equals("db"));
  }
}
