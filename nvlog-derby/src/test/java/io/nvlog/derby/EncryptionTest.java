package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptionTest extends DerbyTest {
  private static final String SECRET = "nobody may read this";
  private static final String KEY = "bootPassword=first-password";
  private static final String DES = "encryptionAlgorithm=DES/CBC/NoPadding;";
  private static final String OWN_KEY = DES + "encryptionKey=0123456789abcdef";

  @ParameterizedTest
  @ValueSource(strings = {"AES/CBC/NoPadding", "DES/CFB/NoPadding"})
  void encryptedDatabaseRecoversAndLeavesNoPlaintext(String cipher) throws Exception {
    Sql sql =
        db.create(
            PAGE_CACHE,
            SMALL_RING,
            NO_DRAIN,
            "dataEncryption=true",
            KEY,
            "encryptionAlgorithm=" + cipher);
    Bank.createTables(sql);
    Set<Long> acknowledged = Bank.open(db, 0).awaitCommits(500).close();
    writeSecret(sql);
    db.crash();

    assertThat(Folders.dataFiles(home)).contains(db.ring()).noneMatch(EncryptionTest::showsSecret);
    assertThat(db.refusal("bootPassword=wrong-password").getSQLState()).isEqualTo("XBM06");
    sql = db.onNvlog(KEY);
    Bank.audit(sql, acknowledged);
    assertThat(sql.strings("SELECT V FROM S")).containsExactly(SECRET);
  }

  @ParameterizedTest
  @CsvSource({
    "'', dataEncryption=true;" + KEY + ", " + KEY,
    KEY + ", newBootPassword=second-password, bootPassword=second-password",
    KEY + ", decryptDatabase=true, ''",
    OWN_KEY + ", newEncryptionKey=fedcba9876543210, " + DES + "encryptionKey=fedcba9876543210",
    OWN_KEY + ", decryptDatabase=true, ''"
  })
  void changeOfKeySurvivesACrashAtEachStep(String oldKey, String change, String newKey)
      throws Exception {
    db = database(db.folder(), db.folder().resolve("ring"));
    String encrypted = oldKey.isEmpty() ? "" : "dataEncryption=true";
    writeSecret(db.create(PAGE_CACHE, SMALL_RING, NO_DRAIN, encrypted, oldKey));
    db.crash();
    assertThat(showsSecret(db.ring())).isEqualTo(oldKey.isEmpty());

    List<Path> images;
    try (var recorder = new CrashImages(db, "images")) {
      db.onNvlog(oldKey, change).createT().insert(1);
      images = recorder.images();
      db.crash();
    }

    db.onNvlog(newKey).assertT(1);
    assertThat(db.folder().resolve("service.properties")).content().doesNotContain("Old");
    assertThat(db.folder().resolve("verifyOldKey.dat")).doesNotExist();

    // The change itself runs between the end of one ring and the start of the next.
    List<Path> ringless = images.stream().filter(f -> Files.notExists(f.resolve("ring"))).toList();
    assertThat(images.subList(images.indexOf(ringless.getLast()) + 1, images.size()))
        .isNotEmpty()
        .noneMatch(folder -> showsSecret(folder.resolve("ring")));
    List<Boolean> changed = new ArrayList<>();
    for (Path folder : ringless) {
      Database image = database(folder, folder.resolve("ring"));
      // A plain database ignores any key, so only trying without one tells.
      changed.add(oldKey.isEmpty() ? !opens(image, oldKey) : opens(image, newKey));
      Sql sql = image.onNvlog(changed.getLast() ? newKey : oldKey);
      assertThat(sql.strings("SELECT V FROM S")).as("%s", folder).containsExactly(SECRET);
      image.crash();
    }
    assertThat(changed).isSorted().contains(false, true);
  }

  private static boolean opens(Database image, String key) {
    try {
      DriverManager.getConnection(image.url(key)).close();
      return true;
    } catch (SQLException e) {
      assertThat(e.getNextException().getSQLState())
          .as("%s", e.getNextException())
          .isIn("XBM06", "XBCXK");
      return false;
    }
  }

  private static void writeSecret(Sql sql) throws SQLException {
    sql.run("CREATE TABLE S (V VARCHAR(99))").run("INSERT INTO S VALUES (?)", SECRET);
  }

  private static boolean showsSecret(Path file) {
    try {
      return new String(Files.readAllBytes(file), ISO_8859_1).contains(SECRET);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
