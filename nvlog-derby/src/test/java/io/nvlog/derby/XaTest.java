package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Homes.OnDisk
class XaTest extends DerbyTest {
  @ParameterizedTest
  @ValueSource(strings = {"page-cache", "file"})
  void preparedTransactionsOutliveCrashesThenEndAndReleaseTheLog(String medium) throws Exception {
    Sql sql = db.create("nvlogMedium=" + medium, NO_DRAIN).createT();
    sql.call("SET_DATABASE_PROPERTY", "derby.locks.waitTimeout", "0");
    prepare(1);
    prepare(2);
    long preparedIn = db.logFiles().last();

    for (int crash = 0; crash < 3; crash++) {
      sql.insert(10 + crash).call("CHECKPOINT_DATABASE");
      db.crash();
      sql = db.onNvlog();
      assertThat(inDoubt()).containsExactlyInAnyOrder(1, 2);
    }
    db.shutDown();
    Sql locked = db.onNvlog().call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).contains(preparedIn);
    assertThatThrownBy(() -> locked.insert(1))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40XL1"));

    XaBranch.connect(db).getXAResource().commit(new XaBranch(1), false);
    XaBranch.connect(db).getXAResource().rollback(new XaBranch(2));
    locked.call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).hasSize(1);
    db.crash();

    db.onNvlog().assertT(1, 10, 11, 12).assertConsistent();
    assertThat(inDoubt()).isEmpty();
  }

  @Test
  void losingTheRingTakesBackNeitherAPrepareNorAnOutcome() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT();
    prepare(1);
    prepare(2).commit(new XaBranch(2), false);
    crashAndLoseRing();
    assertThat(inDoubt()).containsExactly(1);

    XaBranch.connect(db).getXAResource().commit(new XaBranch(1), false);
    crashAndLoseRing();
    assertThat(inDoubt()).isEmpty();

    prepare(3);
    crashAndLoseRing();
    XaBranch.connect(db).getXAResource().rollback(new XaBranch(3));
    db.onNvlog().assertT(1, 2);
  }

  private void crashAndLoseRing() throws Exception {
    db.crash();
    Files.delete(db.ring());
    db.onNvlog(ACCEPT_LOSS);
  }

  private XAResource prepare(int number) throws Exception {
    XAConnection connection = XaBranch.connect(db);
    XAResource resource = connection.getXAResource();
    var sql = new Sql(connection.getConnection());
    resource.start(new XaBranch(number), XAResource.TMNOFLAGS);
    sql.insert(number);
    resource.end(new XaBranch(number), XAResource.TMSUCCESS);
    assertThat(resource.prepare(new XaBranch(number))).isEqualTo(XAResource.XA_OK);
    return resource;
  }

  private List<Integer> inDoubt() throws Exception {
    Xid[] branches = XaBranch.connect(db).getXAResource().recover(XAResource.TMSTARTRSCAN);
    return Arrays.stream(branches).map(Xid::getFormatId).toList();
  }
}
