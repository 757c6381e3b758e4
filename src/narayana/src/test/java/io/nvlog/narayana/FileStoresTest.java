package io.nvlog.narayana;

import static com.arjuna.ats.arjuna.objectstore.StateStatus.OS_COMMITTED_HIDDEN;
import static com.arjuna.ats.arjuna.objectstore.StateStatus.OS_UNKNOWN;
import static io.nvlog.narayana.Stores.OBJECT;
import static io.nvlog.narayana.Stores.TRANSACTION;
import static io.nvlog.narayana.Stores.settings;
import static io.nvlog.narayana.Stores.state;
import static io.nvlog.narayana.Stores.text;
import static io.nvlog.narayana.Stores.uid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.objectstore.ObjectStoreAPI;
import com.arjuna.ats.internal.arjuna.objectstore.HashedStore;
import com.arjuna.ats.internal.arjuna.objectstore.ShadowNoFileLockStore;
import com.arjuna.ats.internal.arjuna.objectstore.ShadowingStore;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import io.nvlog.NvLog;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting in a folder that one of Narayana's file stores has used. */
class FileStoresTest {
  @TempDir Path folder;
  private NvLogEnvironmentBean options;

  @BeforeEach
  void setUp() {
    Stores.openNoPorts();
    options = Stores.smallOptions();
  }

  @ParameterizedTest
  @ValueSource(classes = {ShadowNoFileLockStore.class, ShadowingStore.class, HashedStore.class})
  void whatIsLeftIsRefusedUntilItMayBeImported(Class<? extends ObjectStoreAPI> type)
      throws Exception {
    ObjectStoreAPI old =
        type.getConstructor(ObjectStoreEnvironmentBean.class).newInstance(settings(folder));
    old.write_committed(uid(1), TRANSACTION, state("decided"));
    old.write_committed(uid(2), OBJECT, state("before"));
    old.write_uncommitted(uid(2), OBJECT, state("after"));
    old.write_committed(uid(3), OBJECT, state("hidden"));
    old.hide_state(uid(3), OBJECT);
    assertThatThrownBy(this::open)
        .isInstanceOf(ObjectStoreException.class)
        .hasMessageContainingAll(type.getSimpleName(), "4 in all", "importFileStore=true");
    assertThat(Stores.logIn(folder)).doesNotExist();

    options.setImportFileStore(true);
    open().stop();
    options.setImportFileStore(false);
    NvLogObjectStore store = open();
    assertThat(text(store.read_committed(uid(1), TRANSACTION))).isEqualTo("decided");
    assertThat(text(store.read_uncommitted(uid(2), OBJECT))).isEqualTo("after");
    store.remove_uncommitted(uid(2), OBJECT);
    assertThat(text(store.read_committed(uid(2), OBJECT))).isEqualTo("before");
    assertThat(store.currentState(uid(3), OBJECT)).isEqualTo(OS_COMMITTED_HIDDEN);
    store.stop();
  }

  @Test
  void anImportThatWasCutShortIsFinishedButAConflictIsRefused() throws Exception {
    ObjectStoreAPI old = new ShadowNoFileLockStore(settings(folder));
    options.setImportFileStore(true);
    for (int attempt = 0; attempt < 2; attempt++) {
      old.write_committed(uid(1), TRANSACTION, state("same"));
      open().stop();
      assertThat(Stores.uids(old, TRANSACTION, OS_UNKNOWN)).isEmpty();
    }
    old.write_committed(uid(1), TRANSACTION, state("different"));
    assertThatThrownBy(this::open).hasMessageContaining("another state");
    assertThat(text(old.read_committed(uid(1), TRANSACTION))).isEqualTo("different");
    assertThat(NvLog.describe(Stores.logIn(folder)).closedCleanly()).isTrue();
  }

  @Test
  void whatAnotherNamedStoreStillServesIsLeftToIt() throws Exception {
    ObjectStoreEnvironmentBean stateStore =
        BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, "stateStore");
    String usualFolder = stateStore.getObjectStoreDir();
    stateStore.setObjectStoreDir(folder.toString());
    try {
      ObjectStoreAPI old = new ShadowNoFileLockStore(stateStore);
      old.write_committed(uid(1), OBJECT, state("the state store's"));
      old.write_committed(uid(2), "/Recovery/TransactionStatusManager", state("a dead process"));
      open().stop();
      old.write_committed(uid(3), TRANSACTION, state("decided"));
      assertThatThrownBy(this::open).hasMessageContaining("1 in all");
      options.setImportFileStore(true);
      open().stop();
      assertThat(text(old.read_committed(uid(1), OBJECT))).isEqualTo("the state store's");
    } finally {
      stateStore.setObjectStoreDir(usualFolder);
    }
  }

  @Test
  void theLogStoreIsAlwaysRefusedUnlessItsFilesAreEmpty() throws Exception {
    Path type = Files.createDirectories(folder.resolve("LogStore/defaultStore" + TRANSACTION));
    Path file = Files.createFile(type.resolve(uid(1).fileStringForm()));
    options.setImportFileStore(true);
    open().stop();
    Files.writeString(file, "many transactions");
    assertThatThrownBy(this::open).hasMessageContaining("LogStore").hasMessageEndingWith("them.");
  }

  private NvLogObjectStore open() throws ObjectStoreException {
    return new NvLogObjectStore(settings(folder));
  }
}
