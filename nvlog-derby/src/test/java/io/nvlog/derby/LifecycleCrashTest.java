package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifecycleCrashTest extends DerbyTest {
  @Test
  void crashAtEachStepOfAdoptingFreezingRecoveringResizingAndLeavingLosesNothing()
      throws Exception {
    db = database(db.folder(), db.folder().resolve("ring"));
    db.onStock("create=true").createT();
    db.shutDown();

    List<Path> images;
    List<Integer> imagesBeforeCommit = new ArrayList<>();
    try (var recorder = new CrashImages(db, "images")) {
      Sql sql = db.onNvlog(db.ringAttribute(), SMALL_RING, PAGE_CACHE, NO_DRAIN).insert(0);
      imagesBeforeCommit.add(recorder.images().size());
      sql.call("FREEZE_DATABASE").call("UNFREEZE_DATABASE").insert(1);
      imagesBeforeCommit.add(recorder.images().size());
      db.crash();
      db.onNvlog("nvlogCapacity=2m").insert(2);
      imagesBeforeCommit.add(recorder.images().size());
      db.shutDown();
      db.onStock("nvlogDetach=true");
      images = recorder.images();
      db.shutDown();
    }

    assertThat(images).hasSizeGreaterThan(30);
    for (int step = 0; step < images.size(); step++) {
      int taken = step;
      Database image = database(images.get(step), images.get(step).resolve("ring"));
      var sql = new Sql(DriverManager.getConnection(image.url()));
      assertThat(sql.number("SELECT COUNT(*) FROM T"))
          .as("commits at step %d", step)
          .isGreaterThanOrEqualTo(imagesBeforeCommit.stream().filter(n -> n <= taken).count());
      image.shutDown();
      // Whatever the crash left, the same URL as before takes the database on again.
      image.onNvlog(image.ringAttribute(), SMALL_RING);
      image.shutDown();
      Folders.delete(image.folder());
    }
  }
}
