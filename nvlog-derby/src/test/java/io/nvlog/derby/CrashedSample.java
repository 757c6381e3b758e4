package io.nvlog.derby;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes a crashed database, with its ring inside, to the zip file that its argument names. A new
 * format version adds a sample and keeps the older ones.
 */
final class CrashedSample {
  static final String RING = "ring";
  static final String LONG_VALUE = "longer than a page ".repeat(500);

  private CrashedSample() {}

  public static void main(String[] arguments) throws Exception {
    Path home = Files.createTempDirectory("nvlog-sample");
    var db = new Database(home.resolve("db"), home.resolve("db").resolve(RING));
    Sql sql = db.create(Database.SMALL_RING, Database.NO_DRAIN).createT();
    Sql neverCommits = db.onNvlog().begin().insert(-1);
    sql.run("CREATE TABLE W (V VARCHAR(32000))").insert(1);
    sql.begin().insert(-2).rollback().call("CHECKPOINT_DATABASE");

    // Only the ring has the rest.
    neverCommits.insert(-3);
    sql.run("INSERT INTO W VALUES (?)", LONG_VALUE).insert(2, 3);
    Folders.zip(db.folder(), Path.of(arguments[0]));
    db.crash();
    Folders.delete(home);
  }
}
