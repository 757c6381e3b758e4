package io.nvlog.derby.internal.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.derby.iapi.services.monitor.PersistentService;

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

  /** A ring inside the folder gets a relative name, so that it moves and is copied with it. */
  public String storedName(Path ring) {
    return (contains(ring) ? path.relativize(ring) : ring).toString();
  }

  public Path ringNamed(String storedName) throws IOException {
    return canonical(path.resolve(storedName));
  }
}
