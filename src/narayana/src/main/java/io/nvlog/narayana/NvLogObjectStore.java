package io.nvlog.narayana;

import static java.util.Objects.requireNonNullElse;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.objectstore.ObjectStoreAPI;
import com.arjuna.ats.arjuna.objectstore.StateStatus;
import com.arjuna.ats.arjuna.state.InputObjectState;
import com.arjuna.ats.arjuna.state.OutputObjectState;
import com.arjuna.ats.internal.arjuna.common.UidHelper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Narayana's object store, in a log under {@code objectStoreDir}. To use it, set {@code
 * ObjectStoreEnvironmentBean.objectStoreType} to this class's name. Thread-safe.
 *
 * <p>Each call answers as the default store does. A write returns {@code true} or throws. Once the
 * log has failed, every call throws until the store is opened again, so that a transaction whose
 * record may exist is never reported as absent.
 */
@SuppressWarnings("checkstyle:MethodName") // the names are Narayana's
public final class NvLogObjectStore implements ObjectStoreAPI {
  private final ObjectStoreEnvironmentBean settings;

  /** Null while the store is stopped. */
  private volatile @Nullable Table table;

  /**
   * Opens the log, and creates it first if there is none. Narayana calls this.
   *
   * @throws ObjectStoreException if the log is damaged or another process has it open, if an option
   *     is wrong, or if a file store has left records in the folder
   */
  public NvLogObjectStore(ObjectStoreEnvironmentBean settings) throws ObjectStoreException {
    this.settings = settings;
    this.table = acquire(settings);
  }

  /** Runs on a table that the caller has opened, and has to close. */
  NvLogObjectStore(Table table) {
    this.settings = new ObjectStoreEnvironmentBean();
    this.table = table;
  }

  private static Table acquire(ObjectStoreEnvironmentBean settings) throws ObjectStoreException {
    if (requireNonNullElse(settings.getObjectStoreDir(), "").isEmpty()) {
      throw new ObjectStoreException("ObjectStoreEnvironmentBean.objectStoreDir is not set");
    }
    Path folder = FileStores.folderOf(NvLogObjectStore.class.getSimpleName(), settings);
    return OpenTables.acquire(folder, new FileStores(settings));
  }

  /**
   * Opens a stopped store again. A new one is open already.
   *
   * @throws IllegalStateException if that fails
   */
  @Override
  public void start() {
    try {
      table();
    } catch (ObjectStoreException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /**
   * Closes the log, unless another store of this JVM still uses it. A later call opens it again,
   * because Narayana's recovery modules keep their store through a {@code StoreManager.shutdown()}.
   */
  @Override
  public synchronized void stop() {
    Table open = table;
    table = null;
    if (open != null) {
      OpenTables.release(open);
    }
  }

  @Override
  public String getStoreName() {
    return requireNonNullElse(settings.getLocalOSRoot(), "");
  }

  @Override
  public boolean fullCommitNeeded() {
    return true;
  }

  @Override
  public boolean write_committed(Uid uid, String type, OutputObjectState state)
      throws ObjectStoreException {
    return write(Key.of(uid, type), Slot.COMMITTED, state.buffer());
  }

  @Override
  public boolean write_uncommitted(Uid uid, String type, OutputObjectState state)
      throws ObjectStoreException {
    return write(Key.of(uid, type), Slot.UNCOMMITTED, state.buffer());
  }

  private boolean write(Key key, Slot slot, byte[] state) throws ObjectStoreException {
    table().update(key, states -> states.with(slot, state));
    return true;
  }

  @Override
  public @Nullable InputObjectState read_committed(Uid uid, String type)
      throws ObjectStoreException {
    return read(uid, type, Slot.COMMITTED);
  }

  @Override
  public @Nullable InputObjectState read_uncommitted(Uid uid, String type)
      throws ObjectStoreException {
    return read(uid, type, Slot.UNCOMMITTED);
  }

  /** An uncommitted state masks the committed one, so nobody builds on an object in doubt. */
  private @Nullable InputObjectState read(Uid uid, String type, Slot slot)
      throws ObjectStoreException {
    States states = table().get(Key.of(uid, type));
    return states.status() == slot.status
        ? new InputObjectState(uid, type, states.get(slot))
        : null;
  }

  @Override
  public boolean remove_committed(Uid uid, String type) throws ObjectStoreException {
    return remove(Key.of(uid, type), Slot.COMMITTED);
  }

  @Override
  public boolean remove_uncommitted(Uid uid, String type) throws ObjectStoreException {
    return remove(Key.of(uid, type), Slot.UNCOMMITTED);
  }

  private boolean remove(Key key, Slot slot) throws ObjectStoreException {
    return table().update(key, states -> states.without(slot)).canRemove(slot);
  }

  @Override
  public boolean commit_state(Uid uid, String type) throws ObjectStoreException {
    table().update(Key.of(uid, type), States::committed);
    return true; // also with nothing to commit, since recovery may repeat the call
  }

  @Override
  public boolean hide_state(Uid uid, String type) throws ObjectStoreException {
    return !table().update(Key.of(uid, type), States::hidden).isEmpty();
  }

  @Override
  public boolean reveal_state(Uid uid, String type) throws ObjectStoreException {
    return !table().update(Key.of(uid, type), States::revealed).isEmpty();
  }

  @Override
  public int currentState(Uid uid, String type) throws ObjectStoreException {
    return table().get(Key.of(uid, type)).status();
  }

  @Override
  public boolean isType(Uid uid, String type, int status) throws ObjectStoreException {
    return currentState(uid, type) == status;
  }

  @Override
  public boolean allObjUids(String type, InputObjectState found) throws ObjectStoreException {
    return allObjUids(type, found, StateStatus.OS_UNKNOWN);
  }

  @Override
  public boolean allObjUids(String type, InputObjectState found, int status)
      throws ObjectStoreException {
    String wanted = Key.normalType(type);
    OutputObjectState list = new OutputObjectState();
    try {
      for (Entry entry : table().entries()) {
        if (entry.key.type().equals(wanted)
            && (status == StateStatus.OS_UNKNOWN || status == entry.states.status())
            && entry.key.uid().notEquals(Uid.nullUid())) { // which would end the list
          UidHelper.packInto(entry.key.uid(), list);
        }
      }
      UidHelper.packInto(Uid.nullUid(), list);
    } catch (IOException e) {
      throw new ObjectStoreException(e);
    }
    found.setBuffer(list.buffer());
    return true;
  }

  /** Lists the types that have an object, each after its parents. */
  @Override
  public boolean allTypes(InputObjectState found) throws ObjectStoreException {
    Set<String> types = new TreeSet<>();
    for (Entry entry : table().entries()) {
      String type = entry.key.type();
      while (types.add(type) && type.contains("/")) {
        type = type.substring(0, type.lastIndexOf('/'));
      }
    }
    OutputObjectState list = new OutputObjectState();
    try {
      for (String type : types) {
        list.packString(type);
      }
      list.packString("");
    } catch (IOException e) {
      throw new ObjectStoreException(e);
    }
    found.setBuffer(list.buffer());
    return true;
  }

  /** Puts every change so far on stable storage, deferred removals included, on every medium. */
  @Override
  public void sync() throws ObjectStoreException {
    table().sync();
  }

  private Table table() throws ObjectStoreException {
    Table open = table;
    return open != null ? open : reopen();
  }

  private synchronized Table reopen() throws ObjectStoreException {
    if (table == null) {
      table = acquire(settings);
    }
    return table;
  }
}
