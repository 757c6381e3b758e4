package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.drain.RingCopier;
import io.nvlog.derby.script.SqlMain;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each refusal changes no file, which {@link Database#refusal} checks. */
class RefusalTest extends DerbyTest {
  private static final String REFUSED = "XSLN0";
  private static final String MAY_LOSE = "XSLN1";

  @Test
  void afterACrashOnlyTheRingOfThatBootWillDo() throws Exception {
    Database other = database("other");
    other.create(PAGE_CACHE);
    other.crash();
    db.create(PAGE_CACHE, NO_DRAIN).createT();
    db.crash();
    Path earlierBoot = Files.copy(db.ring(), home.resolve("earlier"));
    db.onNvlog().insert(1);
    db.crash();
    Path right = Files.move(db.ring(), home.resolve("right"));

    assertRefusal(db.refusal(), MAY_LOSE, db.ring() + " is missing", "nvlogAcceptLoss=true");
    assertRefusal(db.refusal("nvlogDetach=true"), MAY_LOSE, "is missing");
    assertRefusal(db.refusal("nvlog=" + home.resolve("new")), MAY_LOSE, "is missing");
    Files.copy(earlierBoot, db.ring());
    assertRefusal(db.refusal(), MAY_LOSE, "not from this database's last boot");
    Files.copy(other.ring(), db.ring(), REPLACE_EXISTING);
    assertRefusal(db.refusal(), MAY_LOSE, other.folder().toString());
    Files.writeString(db.ring(), "not a ring".repeat(100_000));
    assertRefusal(db.refusal(), MAY_LOSE, db.ring().toString());

    Files.move(right, db.ring(), REPLACE_EXISTING);
    try (var _ = NvLog.builder(db.ring()).open()) {
      assertRefusal(db.failure(ACCEPT_LOSS), REFUSED, "Shut down whatever is using it");
    }
    db.onNvlog().assertT(1);
  }

  @Test
  void olderCopyOfTheRingOrOfTheFolderIsNoticedWithinOneBoot() throws Exception {
    Sql sql = db.create(PAGE_CACHE, Database.SMALL_RING, "nvlogDrainLag=4ms");
    sql.run("CREATE TABLE W (V VARCHAR(30000))");
    Path olderRing = Files.copy(db.ring(), home.resolve("older.ring"));
    Path olderMark = Files.copy(markFile(), home.resolve("older.mark"));
    for (int i = 0; i < 80; i++) {
      sql.run("INSERT INTO W VALUES (?)", "w".repeat(30_000));
    }
    // Only the background thread notes how far the ring reaches, and only in the next mark.
    RingCopier copier = db.attachment().onRing().copier();
    for (long lsn = copier.mark().lsn(); copier.mark().ringReachesLsn() < lsn; ) {
      sql.run("INSERT INTO W VALUES ('w')");
    }
    db.crash();

    Path mark = Files.copy(markFile(), home.resolve("mark"));
    Files.copy(olderMark, markFile(), REPLACE_EXISTING);
    assertRefusal(db.refusal(), MAY_LOSE, "has moved on");
    Files.copy(mark, markFile(), REPLACE_EXISTING);
    Files.copy(olderRing, db.ring(), REPLACE_EXISTING);
    assertRefusal(db.refusal(), MAY_LOSE, "older copy");
  }

  @Test
  void copiedFolderNeverGetsTheOriginalsRing() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().call("CHECKPOINT_DATABASE").insert(1);
    db.crash();
    Database crashedCopy = database("crashed");
    Folders.copy(db.folder(), crashedCopy.folder());
    String owner = "belongs to the database in " + db.folder();

    assertRefusal(crashedCopy.refusal(), MAY_LOSE, owner);
    assertRefusal(crashedCopy.refusal(ACCEPT_LOSS), REFUSED, owner, "a ring of its own");
    crashedCopy.onNvlog(ACCEPT_LOSS, crashedCopy.ringAttribute()).assertT();

    db.onNvlog().assertT(1);
    db.shutDown();
    Database cleanCopy = database("clean");
    Folders.copy(db.folder(), cleanCopy.folder());
    assertRefusal(cleanCopy.failure(), REFUSED, owner);
    cleanCopy.onStock("nvlogDetach=true").assertT(1);
    assertThat(db.ring()).exists();
  }

  @Test
  void newDatabaseTakesNoFileThatSomethingElseMayNeed() throws Exception {
    Database second = database("second");
    db.create(PAGE_CACHE);
    assertRefusal(second.failure("create=true", db.ringAttribute()), REFUSED, "belongs to");
    db.crash();
    Files.move(db.folder(), home.resolve("set-aside"));
    assertRefusal(db.refusal("create=true", db.ringAttribute()), REFUSED, "may hold commits");

    Files.writeString(second.ring(), "my thesis");
    assertRefusal(
        second.refusal("create=true", second.ringAttribute(), ACCEPT_LOSS), REFUSED, "delete it");
    Files.delete(second.ring());
    try (NvLog applications = NvLog.builder(second.ring()).capacity(1 << 20).open()) {
      applications.append(new byte[1]);
    }
    assertRefusal(second.refusal("create=true", second.ringAttribute()), REFUSED, "is a log, but");
  }

  @Test
  void damageBesideTheRingIsRefusedToo() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();
    Path properties = db.folder().resolve("service.properties");
    Path lastLog = db.logFolder().resolve("log" + db.logFiles().last() + ".dat");
    String unguarded =
        Files.readString(properties)
            .replaceAll("io.nvlog.derby.Add\\w+", "org.apache.derby.database.Database");

    for (var damage :
        List.of(
            Map.entry(markFile(), "scrambled"),
            Map.entry(lastLog, Files.readString(lastLog, ISO_8859_1).substring(0, 30)),
            Map.entry(properties, unguarded))) {
      byte[] original = Files.readAllBytes(damage.getKey());
      Files.writeString(damage.getKey(), damage.getValue(), ISO_8859_1);
      assertRefusal(db.refusal(), MAY_LOSE, "nvlogAcceptLoss");
      Files.write(damage.getKey(), original);
    }
    db.onNvlog().assertT(1);
  }

  @Test
  void badAttributeIsNamedWithWhatItCanBe() throws Exception {
    db.onStock("create=true");
    db.shutDown();
    String ring = db.ringAttribute();

    assertRefusal(db.refusal(ring, "nvlogMedium=optane"), "XJ05B", "optane", "page-cache");
    assertRefusal(db.refusal(ring, "nvlogCapacity=64"), "XJ05B", "nvlogCapacity=64", "1m to 16t");
    assertRefusal(db.refusal(ring, "nvlogDrainLag=soon"), "XJ05B", "200ms");
    assertRefusal(db.refusal(ring, "nvlogDetach=yes"), "XJ05B", "true or false");
    assertRefusal(db.refusal(ring, "nvlogSize=64m"), "XJ05B", "nvlogSize", "nvlogCapacity");
    assertRefusal(db.refusal(ring, "NVLOG=other"), "XJ05B", "twice");
    assertRefusal(db.refusal("nvlogMedium=file"), "XJ05B", "nvlog=<file>");
    assertRefusal(db.refusal("nvlog=false"), "XJ05B", "nvlogDetach=true");
    assertRefusal(db.refusal("nvlog=" + home), "XJ05B", "folder");
    assertRefusal(db.refusal("nvlog=" + home.resolve("no/such")), REFUSED, "does not exist");
    assertRefusal(db.failure(ring, "nvlogMedium=pmem"), REFUSED, "DAX");
    assertThat(db.ring()).doesNotExist();
    db.onStock();
  }

  @Test
  void unknownDerbyVersionIsRefused() throws Exception {
    String versionFile = "org/apache/derby/info/engine/info.properties";
    Path fake = home.resolve("fake").resolve(versionFile);
    Files.createDirectories(fake.getParent());
    try (InputStream real = ClassLoader.getSystemResourceAsStream(versionFile)) {
      Files.writeString(fake, new String(real.readAllBytes()).replace("minor=17", "minor=18"));
    }
    String classPath = home.resolve("fake") + File.pathSeparator + Child.classPath(_ -> true);
    String url = db.url("create=true", db.ringAttribute());

    try (Child child = Child.start(home, classPath, List.of(), SqlMain.class.getName(), url)) {
      assertThat(String.join("\n", child.awaitExit())).contains("Derby 10.18.1.0", "10.17.1.0");
    }
    assertThat(db.ring()).doesNotExist();
  }

  private Path markFile() {
    return db.logFolder().resolve(MarkFile.NAME);
  }

  private static void assertRefusal(SQLException reason, String state, String... phrases) {
    assertThat((Throwable) reason).hasMessageContainingAll(phrases);
    assertThat(reason.getSQLState()).as(reason.getMessage()).isEqualTo(state);
  }
}
