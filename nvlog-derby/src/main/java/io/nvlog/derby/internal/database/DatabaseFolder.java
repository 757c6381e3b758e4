package io.nvlog.derby.internal.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and how it names its ring.
 *
 * @param path absolute, with links resolved
 */
public record DatabaseFolder(Path path) {
  /** Resolves the links in as much of a path as exists, so that one file has one name. */
  public static Path canonical(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (parent == null || Files.exists(absolute)) {
      return absolute.toRealPath();
    }
    return canonical(parent).resolve(absolute.getFileName()).normalize();
  }

  public Path serviceProperties() {
    return path.resolve(PersistentService.PROPERTIES_NAME);
  }

  public boolean contains(Path ring) {
    return ring.startsWith(path);
  }

  /**
   * Returns the name under which the database stores its ring. It is relative if the ring is inside
   * the database's folder, or if both are inside {@code home}, so that they can move together.
   *
   * @param home the folder that the user named the ring from, or null for an absolute name
   */
  public String storedName(Path ring, @Nullable Path home) {
    boolean bothAtHome = home != null && ring.startsWith(home) && path.startsWith(home);
    return (contains(ring) || bothAtHome ? path.relativize(ring) : ring).toString();
  }

  public Path ringNamed(String storedName) throws IOException {
    return canonical(path.resolve(storedName));
  }
}
