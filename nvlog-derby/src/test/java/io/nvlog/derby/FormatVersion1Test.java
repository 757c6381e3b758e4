package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link CrashedSample} wrote in format version 1, which every later release must recover. */
class FormatVersion1Test extends DerbyTest {
  @BeforeEach
  void unpackInAnotherFolder() throws Exception {
    Path target = home.resolve("somewhere else");
    Folders.unzip(Path.of(getClass().getResource("crashed-v1.zip").toURI()), target);
    db = database(target.resolve("db"), target.resolve("db").resolve(CrashedSample.RING));
  }

  @Test
  void crashedDatabaseOpensWholeAndGoesOn() throws Exception {
    assertThat(db.isGuarded()).isTrue();

    Sql sql = db.onNvlog().assertT(1, 2, 3).assertConsistent();

    assertThat(sql.strings("SELECT V FROM W")).containsExactly(CrashedSample.LONG_VALUE);
    assertThat(db.status().ring()).isEqualTo(db.ring());
    assertThat(db.status().medium()).isEqualTo(Medium.FILE);
    sql.insert(4);
    db.crash();
    db.onNvlog().assertT(1, 2, 3, 4);
  }

  @Test
  void itsLastCommitsAreOnlyInItsRing() throws Exception {
    Files.delete(db.ring());

    assertThat(db.refusal().getSQLState()).isEqualTo("XSLN1");
    db.onNvlog("nvlogAcceptLoss=true").assertT(1);
  }
}
