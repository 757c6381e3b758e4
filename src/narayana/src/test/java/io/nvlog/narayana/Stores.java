package io.nvlog.narayana;

import com.arjuna.ats.arjuna.common.CoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.arjuna.common.recoveryPropertyManager;
import com.arjuna.ats.arjuna.objectstore.RecoveryStore;
import com.arjuna.ats.arjuna.state.InputObjectState;
import com.arjuna.ats.arjuna.state.OutputObjectState;
import com.arjuna.ats.internal.arjuna.common.UidHelper;
import com.arjuna.ats.internal.arjuna.utils.UuidProcessId;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Short ways to set Narayana up, and to talk to a store whose states are strings. */
final class Stores {
  static final String TRANSACTION = "/StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction";
  static final String OBJECT = "/StateManager/LockManager/Account";

  private Stores() {}

  /** Turns off the three parts of Narayana that listen on a port. */
  static void openNoPorts() {
    CoreEnvironmentBean core = arjPropertyManager.getCoreEnvironmentBean();
    core.setProcessImplementationClassName(UuidProcessId.class.getName());
    arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
    recoveryPropertyManager.getRecoveryEnvironmentBean().setRecoveryListener(false);
  }

  /** Returns the JVM's options, set back to their defaults but for the smallest log. */
  static NvLogEnvironmentBean smallOptions() {
    NvLogEnvironmentBean options = BeanPopulator.getDefaultInstance(NvLogEnvironmentBean.class);
    options.setCapacity("1m");
    options.setMedium("AUTO");
    options.setSyncDeletes(false);
    options.setImportFileStore(false);
    return options;
  }

  static ObjectStoreEnvironmentBean settings(Path folder) {
    ObjectStoreEnvironmentBean settings = new ObjectStoreEnvironmentBean();
    settings.setObjectStoreDir(folder.toString());
    return settings;
  }

  static Path logIn(Path folder) {
    return folder.resolve("NvLogObjectStore/defaultStore/store.nvlog");
  }

  static Uid uid(int number) {
    return new Uid(new long[] {0, -0x7f000001L}, 1, 2, number);
  }

  static OutputObjectState state(String text) throws IOException {
    OutputObjectState state = new OutputObjectState();
    state.packString(text);
    return state;
  }

  static String text(InputObjectState state) throws IOException {
    return state == null ? null : state.unpackString();
  }

  static List<Uid> uids(RecoveryStore store, String type, int status) throws Exception {
    InputObjectState list = new InputObjectState();
    store.allObjUids(type, list, status);
    List<Uid> uids = new ArrayList<>();
    for (Uid uid; (uid = UidHelper.unpackFrom(list)).notEquals(Uid.nullUid()); ) {
      uids.add(uid);
    }
    return uids;
  }

  static List<String> types(RecoveryStore store) throws Exception {
    InputObjectState list = new InputObjectState();
    store.allTypes(list);
    List<String> types = new ArrayList<>();
    for (String type; !(type = list.unpackString()).isEmpty(); ) {
      types.add(type);
    }
    return types;
  }

  /** Returns the command of another JVM with this one's classes. */
  static ProcessBuilder java(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.add("--class-path=" + System.getProperty("java.class.path"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
