package io.nvlog.narayana;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Narayana's file stores have left in a store's {@code objectStoreDir}. To start without it
 * would be to roll back transactions that were decided, so it is either imported or refused.
 *
 * <p>Such a store keeps an object in {@code <store's class>/<localOSRoot>/<type>/<Uid>}.
 */
final class FileStores {
  /** Packs many transactions into each file, in a format of its own. */
  private static final String LOG_STORE = "LogStore";

  private static final List<String> CLASSES =
      List.of(
          "ShadowNoFileLockStore",
          "ShadowingStore",
          "ActionStore",
          "NullActionStore",
          "HashedStore",
          "HashedActionStore",
          "CacheStore",
          LOG_STORE);

  /** What Narayana keeps in its main store: transactions, and the participants of JTS and XTS. */
  private static final List<String> MAIN_TYPES =
      List.of("StateManager/BasicAction", "CosTransactions", "RecoveryCoordinator", "XTS");

  private static final Pattern FILE_NAME =
      Pattern.compile("(-?\\p{XDigit}+(?:_-?\\p{XDigit}+){4})(!?#?)");
  private static final Pattern HASH_FOLDER = Pattern.compile("#\\d+#");

  private final ObjectStoreEnvironmentBean settings;

  private record Leftover(String storeClass, Path file, Key key, Slot slot) {}

  FileStores(ObjectStoreEnvironmentBean settings) {
    this.settings = settings;
  }

  /** Returns where a store of some class keeps its files, as Narayana lays them out. */
  static Path folderOf(String storeClass, ObjectStoreEnvironmentBean settings) {
    String root = requireNonNullElse(settings.getLocalOSRoot(), "");
    return Path.of(settings.getObjectStoreDir(), storeClass, root.isEmpty() ? "defaultStore" : root)
        .toAbsolutePath();
  }

  /** Throws if something is left that is not to be imported, or that cannot be. */
  void refuseUnless(boolean importing) throws IOException, ObjectStoreException {
    List<Leftover> all = find();
    for (Leftover leftover : all) {
      boolean readable = !leftover.storeClass().equals(LOG_STORE);
      if (!importing || !readable) {
        throw new ObjectStoreException(
            "Narayana's %s has left records that may be in doubt (%d in all), such as %s."
                    .formatted(leftover.storeClass(), all.size(), leftover.file())
                + " Run with that store until its recovery has finished them"
                + (readable ? ", or set NvLogEnvironmentBean.importFileStore=true." : "."));
      }
    }
  }

  /** The files go only once the log has them all, so after a crash the import starts again. */
  void moveInto(Table table) throws IOException, ObjectStoreException {
    List<Leftover> all = find();
    for (Leftover leftover : all) {
      byte[] state = Files.readAllBytes(leftover.file());
      byte[] known = table.get(leftover.key()).get(leftover.slot());
      if (known == null) {
        table.update(leftover.key(), states -> states.with(leftover.slot(), state));
      } else if (!Arrays.equals(known, state)) {
        throw new ObjectStoreException(
            "cannot import %s, as the log holds another state of that object; move the file away if"
                    .formatted(leftover.file())
                + " the log's is the newer");
      }
    }
    if (!all.isEmpty()) {
      table.sync();
      for (Leftover leftover : all) {
        Files.delete(leftover.file());
      }
      for (Path folder : all.stream().map(one -> one.file().getParent()).distinct().toList()) {
        Folders.sync(requireNonNull(folder));
      }
      Table.LOGGER.log(
          System.Logger.Level.INFO, "imported " + all.size() + " records of a file store");
    }
  }

  private List<Leftover> find() throws IOException {
    List<Leftover> found = new ArrayList<>();
    for (String storeClass : CLASSES) {
      Path root = folderOf(storeClass, settings);
      Files.walkFileTree(
          root,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                throws IOException {
              // An empty file is a write that never happened, to the file stores too.
              if (attributes.isRegularFile() && attributes.size() > 0) {
                consider(storeClass, root, file, found);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (e instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
              }
              throw e; // a folder that cannot be read may hold anything
            }
          });
    }
    return found;
  }

  private static void consider(String storeClass, Path root, Path file, List<Leftover> found)
      throws IOException {
    Matcher name = FILE_NAME.matcher(file.getFileName().toString());
    if (!name.matches()) {
      return;
    }
    StringJoiner type = new StringJoiner("/");
    for (Path part : root.relativize(requireNonNull(file.getParent()))) {
      if (!HASH_FOLDER.matcher(part.toString()).matches()) {
        type.add(part.toString());
      }
    }
    Key key = new Key(type.toString(), new Uid(name.group(1)));
    // These two describe processes and their locks, and mean nothing once those have gone.
    boolean passing = key.isUnder("Recovery/TransactionStatusManager") || key.isUnder("LockStore");
    if (key.uid().valid() && !passing && !isStillServed(key, root)) {
      Stream.of(Slot.values())
          .filter(slot -> slot.fileSuffix.equals(name.group(2)))
          .forEach(slot -> found.add(new Leftover(storeClass, file, key, slot)));
    }
  }

  /** Tells whether the named store that owns an object is still the file store in that folder. */
  private static boolean isStillServed(Key key, Path root) throws IOException {
    boolean inMainStore = MAIN_TYPES.stream().anyMatch(key::isUnder);
    String role =
        inMainStore ? null : key.isUnder("Recovery") ? "communicationStore" : "stateStore";
    ObjectStoreEnvironmentBean owner =
        BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, role);
    String type = owner.getObjectStoreType();
    Path folder = folderOf(type.substring(type.lastIndexOf('.') + 1), owner);
    return Files.exists(folder) && Files.isSameFile(folder, root);
  }
}
