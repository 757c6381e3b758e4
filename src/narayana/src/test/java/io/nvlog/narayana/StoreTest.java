package io.nvlog.narayana;

import static com.arjuna.ats.arjuna.objectstore.StateStatus.OS_UNCOMMITTED_HIDDEN;
import static com.arjuna.ats.arjuna.objectstore.StateStatus.OS_UNKNOWN;
import static io.nvlog.narayana.Stores.OBJECT;
import static io.nvlog.narayana.Stores.TRANSACTION;
import static io.nvlog.narayana.Stores.settings;
import static io.nvlog.narayana.Stores.state;
import static io.nvlog.narayana.Stores.text;
import static io.nvlog.narayana.Stores.uid;
import static io.nvlog.narayana.Stores.uids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.objectstore.ObjectStoreAPI;
import com.arjuna.ats.internal.arjuna.objectstore.ShadowNoFileLockStore;
import com.arjuna.common.util.propertyservice.PropertiesFactory;
import io.nvlog.NvLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The store on real files, with a log of 1 MiB. */
class StoreTest {
  private static final Logger NARAYANA = Logger.getLogger("com.arjuna");

  @TempDir Path folder;
  private NvLogEnvironmentBean options;
  private NvLogObjectStore store;

  @BeforeEach
  void open() throws Exception {
    Stores.openNoPorts();
    NARAYANA.setLevel(Level.SEVERE); // the default store remarks on every call that does not apply
    options = Stores.smallOptions();
    store = new NvLogObjectStore(settings(folder));
  }

  @AfterEach
  void stop() {
    store.stop();
  }

  @Test
  void everyCallAnswersAsTheDefaultStoreDoes(@TempDir Path other) throws Exception {
    ObjectStoreEnvironmentBean unsynced = settings(other);
    unsynced.setObjectStoreSync(false);
    options.setMedium("PAGE_CACHE"); // the answers are the same, and come sooner
    restart();
    ObjectStoreAPI reference = new ShadowNoFileLockStore(unsynced);
    List<String> types = List.of(TRANSACTION, TRANSACTION.substring(1), OBJECT, OBJECT + "/Sub/");
    SplittableRandom random = new SplittableRandom(1);
    for (int step = 0; step < 6_000; step++) {
      Uid uid = uid(step / 200 + random.nextInt(3));
      String type = types.get(random.nextInt(types.size()));
      String text = Integer.toString(step).repeat(random.nextInt(200));
      int action = random.nextInt(14);
      assertThat(call(store, action, uid, type, text))
          .as("action %d at step %d", action, step)
          .isEqualTo(call(reference, action, uid, type, text));
      if (step % 500 == 0) {
        restart();
      }
    }
    assertThat(Stores.types(store)).containsExactlyInAnyOrderElementsOf(Stores.types(reference));
    assertThat(store.getStoreName()).isEqualTo(reference.getStoreName());
    assertThat(store.fullCommitNeeded()).isEqualTo(reference.fullCommitNeeded());
  }

  private static List<Object> call(ObjectStoreAPI on, int action, Uid uid, String type, String text)
      throws Exception {
    List<Object> seen = new ArrayList<>();
    seen.add(
        switch (action) {
          case 0, 1 -> on.write_committed(uid, type, state(text));
          case 2 -> on.write_uncommitted(uid, type, state(text));
          case 3, 4 -> on.commit_state(uid, type);
          case 5 -> on.hide_state(uid, type);
          case 6, 7 -> on.reveal_state(uid, type);
          case 8, 9, 10 -> on.remove_committed(uid, type);
          case 11 -> on.remove_uncommitted(uid, type);
          case 12 -> on.isType(uid, type, text.length() % 7);
          default -> listed(on, type, text.length() % 8 - 1);
        });
    seen.add(on.currentState(uid, type));
    seen.add(text(on.read_committed(uid, type)));
    seen.add(text(on.read_uncommitted(uid, type)));
    return seen;
  }

  /** The default store misreads the file name of a hidden, uncommitted state, and so omits it. */
  private static Set<Uid> listed(ObjectStoreAPI on, String type, int status) throws Exception {
    Set<Uid> found = new HashSet<>();
    for (Uid uid : uids(on, type, status)) {
      if (!on.isType(uid, type, OS_UNCOMMITTED_HIDDEN)) {
        found.add(uid);
      }
    }
    return found;
  }

  @Test
  void aHiddenUncommittedObjectIsListed() throws Exception {
    store.write_uncommitted(uid(1), OBJECT, state("hidden"));
    store.hide_state(uid(1), OBJECT);
    assertThat(uids(store, OBJECT, OS_UNCOMMITTED_HIDDEN)).containsExactly(uid(1));
  }

  @Test
  void writersOnManyThreadsLapTheRingAroundATransactionInDoubt() throws Exception {
    store.write_committed(uid(-1), TRANSACTION, state("in doubt"));
    Map<Uid, String> expected = new ConcurrentHashMap<>(Map.of(uid(-1), "in doubt"));
    List<Callable<Void>> writers = new ArrayList<>();
    for (int thread = 0; thread < 16; thread++) {
      int first = thread * 3;
      writers.add(
          () -> {
            SplittableRandom random = new SplittableRandom(first);
            for (int step = 0; step < 400; step++) {
              Uid uid = uid(first + random.nextInt(3));
              if (random.nextBoolean()) {
                expected.put(uid, "%4d".formatted(step).repeat(500));
                store.write_committed(uid, TRANSACTION, state(expected.get(uid)));
              } else {
                assertThat(store.remove_committed(uid, TRANSACTION))
                    .isEqualTo(expected.remove(uid) != null);
              }
            }
            return null;
          });
    }
    try (var threads = Executors.newCachedThreadPool()) {
      for (var done : threads.invokeAll(writers)) {
        done.get();
      }
    }
    restart();
    assertThat(uids(store, TRANSACTION, OS_UNKNOWN)).hasSameElementsAs(expected.keySet());
    for (Uid uid : expected.keySet()) {
      assertThat(text(store.read_committed(uid, TRANSACTION))).isEqualTo(expected.get(uid));
    }
    assertThat(NvLog.describe(Stores.logIn(folder)).checkpointLsn()).isGreaterThan(5 << 20);
  }

  @Test
  void aFullLogRefusesNewRecordsButFinishesOldOnesAndGrows() throws Exception {
    String text = "x".repeat(21_000);
    for (int number = 0; number < 12; number++) {
      store.write_committed(uid(number), TRANSACTION, state(text));
    }
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> store.write_committed(uid(12), TRANSACTION, state(text)))
          .isInstanceOf(ObjectStoreException.class)
          .hasMessageContainingAll("not written", "full", "12 unfinished", "capacity");
      restart();
    }
    assertThat(store.currentState(uid(12), TRANSACTION)).isEqualTo(OS_UNKNOWN);
    for (int lap = 0; lap < 200; lap++) {
      store.write_committed(uid(0), TRANSACTION, state(text));
    }
    store.remove_committed(uid(0), TRANSACTION);
    store.write_committed(uid(12), TRANSACTION, state(text));

    options.setCapacity("2m");
    restart();
    store.write_committed(uid(13), TRANSACTION, state(text));
    assertThat(uids(store, TRANSACTION, OS_UNKNOWN)).hasSize(13);
  }

  @Test
  void badArgumentsAreRefusedAndTheStoreGoesOn() throws Exception {
    assertThatThrownBy(() -> store.write_committed(uid(1), OBJECT, state("x".repeat(70_000))))
        .isInstanceOf(ObjectStoreException.class)
        .hasMessageContaining("the limit for one object is 65536");
    for (String type : new String[] {null, "", "/"}) {
      assertThatThrownBy(() -> store.write_committed(uid(1), type, state("")))
          .hasMessageContaining("type name");
      assertThat(uids(store, type, OS_UNKNOWN)).isEmpty();
    }
    assertThatThrownBy(() -> store.currentState(new Uid("nonsense", true), OBJECT))
        .hasMessageContaining("valid Uid");
    store.write_committed(Uid.nullUid(), "../é//b", state("null"));
    store.write_committed(uid(1), "../é/b", state("one"));
    restart();
    assertThat(uids(store, "../é/b", OS_UNKNOWN)).containsExactly(uid(1));
    assertThat(Stores.types(store)).containsExactly("..", "../é", "../é/b");
  }

  @Test
  void storesThatNameOneFolderShareALogUntilTheLastStops() throws Exception {
    NvLogObjectStore twin = new NvLogObjectStore(settings(folder.resolve(".")));
    ObjectStoreEnvironmentBean otherRoot = settings(folder);
    otherRoot.setLocalOSRoot("other");
    NvLogObjectStore stranger = new NvLogObjectStore(otherRoot);
    store.write_committed(uid(1), OBJECT, state("shared"));
    store.stop();
    store.stop();
    assertThat(text(twin.read_committed(uid(1), OBJECT))).isEqualTo("shared");
    assertThat(stranger.read_committed(uid(1), OBJECT)).isNull();
    assertThat(NvLog.describe(Stores.logIn(folder)).closedCleanly()).isFalse();
    twin.stop();
    stranger.stop();
    assertThat(NvLog.describe(Stores.logIn(folder)).closedCleanly()).isTrue();
  }

  @Test
  void aStoppedStoreOpensAgainWhenItIsUsed() throws Exception {
    store.stop();
    NvLogObjectStore successor = new NvLogObjectStore(settings(folder));
    successor.write_committed(uid(1), TRANSACTION, state("decided"));
    assertThat(uids(store, TRANSACTION, OS_UNKNOWN)).containsExactly(uid(1));
    successor.stop();
    store.stop();
    assertThat(text(store.read_committed(uid(1), TRANSACTION))).isEqualTo("decided");
  }

  @Test
  void aRemovalThatArrivesLateDoesNotCancelANewerWrite() throws Exception {
    store.stop();
    Key key = Key.of(uid(1), TRANSACTION);
    Entry older = new Entry(key, 1, States.NONE.with(Slot.COMMITTED, state("older").buffer()));
    Entry newer = new Entry(key, 2, States.NONE.with(Slot.COMMITTED, state("newer").buffer()));
    try (NvLog log = NvLog.builder(Stores.logIn(folder)).open()) {
      Entry.append(log, List.of(older, newer, older.removal()));
    }
    store.start();
    assertThat(text(store.read_committed(uid(1), TRANSACTION))).isEqualTo("newer");
  }

  @Test
  void aLogThatIsInUseOrIsAnotherApplicationsIsRefusedAndLeftAlone() throws Exception {
    store.stop();
    try (NvLog log = NvLog.builder(Stores.logIn(folder)).open()) {
      log.append(new byte[] {1, 2, 3, 4, 5});
      assertThatThrownBy(store::start).hasMessageContaining("LogLockedException");
    }
    assertThatThrownBy(store::start).hasMessageContaining("is not a Narayana store's");
    try (NvLog log = NvLog.builder(Stores.logIn(folder)).open()) {
      assertThat(log.recoveryReport().committedTransactions()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"1048576, 20", "64m, 26", "' 64 MiB ', 26", "1GB, 30", "2048k, 21", "16T, 44"})
  void aCapacityIsReadAsPeopleWriteIt(String text, int power) {
    options.setCapacity(text);
    assertThat(options.capacityBytes()).isEqualTo(1L << power);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "64", "-1m", "1.5g", "17t", "99999999999999999999t", "disk"})
  void aWrongOptionIsNamed(String text) {
    store.stop();
    options.setMedium(text);
    assertThatThrownBy(store::start).hasMessageContainingAll("Bean.medium", "PAGE_CACHE", text);
    options.setCapacity(text);
    assertThatThrownBy(store::start).hasMessageContainingAll("Bean.capacity", "64m", text);
  }

  @ParameterizedTest
  @CsvSource({
    "NvLogEnvironmentBean.capacty, 1g, is not an option",
    "NvLogEnvironmentBean.stateStore.capacity, 1g, is not an option",
    "NvLogEnvironmentBean.haltOnFailure, 1, must be true or false",
    "io.nvlog.narayana.NvLogEnvironmentBean.syncDeletes, 'true ', must be true or false"
  })
  void aPropertyThatNarayanaWouldIgnoreIsRefused(String key, String value, String problem) {
    store.stop();
    Properties properties = PropertiesFactory.getDefaultProperties();
    properties.setProperty(key, value);
    try {
      assertThatThrownBy(store::start).hasMessageContaining(key + " " + problem);
    } finally {
      properties.remove(key);
    }
  }

  /** Narayana's reaper interrupts threads, and so do the pools of application servers. */
  @Test
  void anInterruptedThreadIsServedAndStaysInterrupted() throws Exception {
    Thread.currentThread().interrupt();
    try {
      restart();
      for (int lap = 0; lap < 40; lap++) {
        store.write_committed(uid(1), TRANSACTION, state("x".repeat(50_000)));
      }
      store.write_committed(uid(1), TRANSACTION, state("last"));
      restart();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(text(store.read_committed(uid(1), TRANSACTION))).isEqualTo("last");
  }

  private void restart() {
    store.stop();
    store.start();
  }
}
