package io.nvlog.internal.medium;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;

/**
 * The owner, group and mode that new files get. They are numbers, since a container's user may have
 * no name. A file starts as its creator's alone, and is opened up afterwards, whatever the umask.
 *
 * @param user the owner, or {@link #CREATOR}
 * @param group the group, or {@link #CREATOR}
 * @param mode the nine permission bits of a file
 * @param exact whether it is an error if the process may not give a file these
 */
record Access(int user, int group, int mode, boolean exact) {
  private static final int CREATOR = -1;
  private static final int PERMISSIONS = 0777;
  private static final int GROUP_BITS = 0070;
  private static final int READ_BITS = 0444;
  private static final int SET_GROUP_ID = 02000;

  static final Access OWNER_ONLY = new Access(CREATOR, CREATOR, 0600, false);

  static Access permitting(Set<PosixFilePermission> permissions) {
    int mode = 0;
    String letters = PosixFilePermissions.toString(permissions);
    for (int i = 0; i < letters.length(); i++) {
      mode = mode << 1 | (letters.charAt(i) == '-' ? 0 : 1);
    }
    return new Access(CREATOR, CREATOR, mode, true);
  }

  static Access of(Path file, boolean exact) throws IOException {
    if (!isUnix(file)) {
      return OWNER_ONLY;
    }
    Map<String, Object> found = Files.readAttributes(file, "unix:uid,gid,mode");
    return new Access(
        number(found, "uid"), number(found, "gid"), number(found, "mode") & PERMISSIONS, exact);
  }

  /** Creates an empty file that only its creator can use, until {@link #grant}. */
  static void createPrivate(Path file) throws IOException {
    Files.createFile(file, initially(file, "rw-------"));
  }

  /** Creates a folder, which those who may read the files may also enter. */
  void createFolder(Path folder) throws IOException {
    Files.createDirectories(folder, initially(folder, "rwx------"));
    new Access(user, group, mode | (mode & READ_BITS) >> 2, exact).grant(folder);
  }

  /** Gives them to a new file. This opens and closes the file, so it must not be locked yet. */
  void grant(Path file) throws IOException {
    if (!isUnix(file)) {
      return;
    }
    Map<String, Object> found = Files.readAttributes(file, "unix:uid,gid,mode", NOFOLLOW_LINKS);
    int wanted = mode | (number(found, "mode") & SET_GROUP_ID);
    if (group != CREATOR && group != number(found, "gid") && !set(file, "gid", group)) {
      wanted &= ~GROUP_BITS | mode << 3; // another group gets no more than everyone has
    }
    if (((wanted ^ number(found, "mode")) & PERMISSIONS) != 0) {
      set(file, "mode", wanted);
    }
    if (user != CREATOR && user != number(found, "uid")) {
      set(file, "uid", user);
    }
  }

  private boolean set(Path file, String attribute, int value) throws IOException {
    try {
      Files.setAttribute(file, "unix:" + attribute, value, NOFOLLOW_LINKS);
      return true;
    } catch (NoSuchFileException e) {
      throw e;
    } catch (FileSystemException e) {
      if (!exact) {
        return false;
      }
      String problem =
          attribute.equals("mode")
              ? "cannot set its mode to %o".formatted(value)
              : "cannot keep the owner %d and the group %d; run this as that user, or as root"
                  .formatted(user, group);
      throw (IOException) new FileSystemException(file.toString(), null, problem).initCause(e);
    }
  }

  private static int number(Map<String, Object> attributes, String name) {
    return (Integer) attributes.getOrDefault(name, CREATOR);
  }

  private static FileAttribute<?>[] initially(Path path, String permissions) {
    return isUnix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  static boolean isUnix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }
}
