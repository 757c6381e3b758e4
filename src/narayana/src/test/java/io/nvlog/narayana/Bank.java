package io.nvlog.narayana;

import static com.arjuna.ats.arjuna.objectstore.StateStatus.OS_UNKNOWN;

import com.arjuna.ats.arjuna.common.recoveryPropertyManager;
import com.arjuna.ats.arjuna.objectstore.StoreManager;
import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecord;
import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecordWrappingPlugin;
import com.arjuna.ats.jta.common.JTAEnvironmentBean;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import jakarta.transaction.TransactionManager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.apache.derby.jdbc.EmbeddedXADataSource;

/**
 * A process that recovers, prints its books, and then moves money from one Derby database to
 * another. Arguments: what to do, and the number of its first transfer.
 */
final class Bank {
  static final int THREADS = 4;

  /** A transfer's steps, in order. The decision is logged between the fourth and the fifth. */
  static final List<String> STEPS =
      List.of(
          "before prepare east",
          "after prepare east",
          "before prepare west",
          "after prepare west",
          "before commit east",
          "after commit east",
          "before commit west",
          "after commit west",
          "done");

  private static final List<String> NAMES = List.of("east", "west");

  private final List<XAConnection> links = new ArrayList<>();
  private final List<Connection> connections = new ArrayList<>();

  private Bank() throws SQLException {
    for (String name : NAMES) {
      EmbeddedXADataSource source = new EmbeddedXADataSource();
      boolean isNew = !Files.exists(Path.of(name));
      source.setDatabaseName(name);
      source.setCreateDatabase(isNew ? "create" : null);
      links.add(source.getXAConnection());
      connections.add(links.getLast().getConnection());
      if (isNew) {
        try (Statement statement = connections.getLast().createStatement()) {
          statement.execute("create table entries (transfer int, amount int)");
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Stores.openNoPorts();
    StoreManager.getRecoveryStore();
    recover();
    int first = Integer.parseInt(args[1]);
    switch (args[0]) {
      case "stall" -> {
        for (int i = 0; i < STEPS.size(); i++) {
          Bank bank = new Bank();
          int number = first + i;
          String stop = STEPS.get(i);
          start(() -> bank.transfer(number, step -> stallIf(step.equals(stop))));
        }
      }
      case "load" -> {
        for (int thread = 0; thread < THREADS; thread++) {
          Bank bank = new Bank();
          int start = first + thread;
          start(
              () -> {
                for (int number = start; ; number += THREADS) {
                  bank.transfer(number, _ -> {});
                }
              });
        }
      }
      case "once" -> {
        new Bank().transfer(first, _ -> {});
        System.exit(0);
      }
      default -> System.exit(0);
    }
    System.in.read(); // ends with the test, so that no bank outlives it
    System.exit(1);
  }

  private static void recover() throws Exception {
    JTAEnvironmentBean jta = jtaPropertyManager.getJTAEnvironmentBean();
    jta.setOrphanSafetyInterval(0);
    jta.setXAResourceRecordWrappingPlugin(new Names());
    recoveryPropertyManager.getRecoveryEnvironmentBean().setRecoveryBackoffPeriod(1);
    Bank bank = new Bank();
    System.out.println("found " + logged() + " " + bank.inDoubt());
    if (logged() + bank.inDoubt() > 0) {
      RecoveryManager manager = RecoveryManager.manager(RecoveryManager.DIRECT_MANAGEMENT);
      XAResource[] branches = {bank.branch(0, _ -> {}), bank.branch(1, _ -> {})};
      XARecoveryModule.getRegisteredXARecoveryModule()
          .addXAResourceRecoveryHelper(
              new XAResourceRecoveryHelper() {
                @Override
                public boolean initialise(String parameter) {
                  return true;
                }

                @Override
                public XAResource[] getXAResources() {
                  return branches;
                }
              });
      for (int scan = 0; scan < 3 && logged() + bank.inDoubt() > 0; scan++) {
        manager.scan();
      }
    }
    System.out.println("left " + logged() + " " + bank.inDoubt());
    for (int side = 0; side < NAMES.size(); side++) {
      try (Statement statement = bank.connections.get(side).createStatement();
          ResultSet rows = statement.executeQuery("select transfer, amount from entries")) {
        while (rows.next()) {
          System.out.println(NAMES.get(side) + " " + rows.getInt(1) + " " + rows.getInt(2));
        }
      }
    }
    System.out.println("audited");
  }

  private static int logged() throws Exception {
    return Stores.uids(StoreManager.getRecoveryStore(), Stores.TRANSACTION, OS_UNKNOWN).size();
  }

  private int inDoubt() throws Exception {
    int branches = 0;
    for (XAConnection link : links) {
      branches += link.getXAResource().recover(XAResource.TMSTARTRSCAN).length;
    }
    return branches;
  }

  private Branch branch(int side, Consumer<String> steps) throws SQLException {
    return new Branch(NAMES.get(side), links.get(side).getXAResource(), steps);
  }

  private Void transfer(int number, Consumer<String> steps) throws Exception {
    TransactionManager manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
    manager.setTransactionTimeout(3600);
    manager.begin();
    for (int side = 0; side < NAMES.size(); side++) {
      manager.getTransaction().enlistResource(branch(side, steps));
      try (PreparedStatement insert =
          connections.get(side).prepareStatement("insert into entries values (?, ?)")) {
        insert.setInt(1, number);
        insert.setInt(2, (side == 0 ? -1 : 1) * (1 + number % 100));
        insert.executeUpdate();
      }
    }
    manager.commit();
    System.out.println("committed " + number);
    steps.accept("done");
    return null;
  }

  private static void stallIf(boolean here) {
    if (here) {
      System.out.println("stalled");
      while (true) {
        LockSupport.park();
      }
    }
  }

  private static void start(Callable<?> task) {
    Thread.ofPlatform()
        .start(
            () -> {
              try {
                task.call();
              } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            });
  }

  /** By its name, recovery can tell a branch that has committed from a database that is down. */
  private static final class Names implements XAResourceRecordWrappingPlugin {
    @Override
    public void transcribeWrapperData(XAResourceRecord record) {
      record.setJndiName(((Branch) record.value()).name());
    }

    @Override
    public Integer getEISName(XAResource resource) {
      return NAMES.indexOf(((Branch) resource).name());
    }

    @Override
    public String getEISName(Integer number) {
      return NAMES.get(number);
    }
  }
}
