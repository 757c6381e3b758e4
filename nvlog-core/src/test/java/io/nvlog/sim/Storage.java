package io.nvlog.sim;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** What outlives a process: files, and their names as lookups and as the medium have them. */
final class Storage {
  final Map<Path, SimFile> names = new LinkedHashMap<>();
  final Set<Path> folders = new HashSet<>();
  boolean dax;
  long bootId = 1;
  long mountNumber = 1;

  private final Map<Path, SimFile> stableNames = new LinkedHashMap<>();
  private final List<Relink> unstable = new ArrayList<>();
  private long fileCount;

  /** One atomic change of a folder. A creation has no old name, and a deletion no new one. */
  private record Relink(Path oldName, Path newName, SimFile file) {
    void applyTo(Map<Path, SimFile> target) {
      target.remove(oldName, file);
      if (newName != null) {
        target.put(newName, file);
      }
    }

    boolean isIn(Path folder) {
      return folder.equals((newName == null ? oldName : newName).getParent());
    }
  }

  SimFile create(Path name) {
    SimFile file = new SimFile(++fileCount, false, 0);
    relink(null, name, file);
    return file;
  }

  void addDevice(Path name, long size) {
    SimFile device = new SimFile(++fileCount, true, size);
    names.put(name, device);
    stableNames.put(name, device);
  }

  void relink(Path oldName, Path newName, SimFile file) {
    Relink change = new Relink(oldName, newName, file);
    change.applyTo(names);
    unstable.add(change);
  }

  void syncFolder(Path folder) {
    for (Relink change : unstable) {
      if (change.isIn(folder)) {
        change.applyTo(stableNames);
      }
    }
    unstable.removeIf(change -> change.isIn(folder));
  }

  boolean isStable() {
    return unstable.isEmpty() && names.values().stream().allMatch(SimFile::isStable);
  }

  Storage afterPowerLoss(Landing landing, RandomGenerator random) {
    Storage next = withoutFiles();
    next.bootId = bootId == 0 ? 0 : bootId + 1;
    next.names.putAll(stableNames);
    for (Relink change : unstable) {
      if (landing.landsMetadata(random)) {
        change.applyTo(next.names);
      }
    }
    Function<SimFile, SimFile> crash = once(file -> file.afterPowerLoss(landing, random));
    next.names.replaceAll((_, file) -> crash.apply(file));
    next.stableNames.putAll(next.names);
    return next;
  }

  Storage copy() {
    Storage next = withoutFiles();
    Function<SimFile, SimFile> copy = once(SimFile::copy);
    names.forEach((name, file) -> next.names.put(name, copy.apply(file)));
    stableNames.forEach((name, file) -> next.stableNames.put(name, copy.apply(file)));
    for (Relink change : unstable) {
      next.unstable.add(new Relink(change.oldName, change.newName, copy.apply(change.file)));
    }
    return next;
  }

  private Storage withoutFiles() {
    Storage next = new Storage();
    next.folders.addAll(folders);
    next.dax = dax;
    next.bootId = bootId;
    next.mountNumber = mountNumber;
    next.fileCount = fileCount;
    return next;
  }

  /** A file with two names has to stay one file. */
  private static Function<SimFile, SimFile> once(UnaryOperator<SimFile> operator) {
    Map<SimFile, SimFile> done = new IdentityHashMap<>(4);
    return file -> done.computeIfAbsent(file, operator);
  }
}
