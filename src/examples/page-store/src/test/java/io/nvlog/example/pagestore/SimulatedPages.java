package io.nvlog.example.pagestore;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** A page file in memory, of which a crash keeps any version that a page has had since the sync. */
final class SimulatedPages implements PageFile {
  private final Map<Long, List<byte[]>> versions = new TreeMap<>();
  private Runnable afterWrite = () -> {};

  void afterWrite(Runnable action) {
    afterWrite = action;
  }

  @Override
  public byte[] read(long pageId) {
    return versionsOf(pageId).getLast().clone();
  }

  @Override
  public void write(long pageId, byte[] page) {
    versionsOf(pageId).add(page.clone());
    afterWrite.run();
  }

  @Override
  public void sync() {
    versions.values().forEach(list -> list.subList(0, list.size() - 1).clear());
  }

  SimulatedPages afterCrash(RandomGenerator random) {
    SimulatedPages image = new SimulatedPages();
    versions.forEach(
        (id, list) -> image.versionsOf(id).set(0, list.get(random.nextInt(list.size()))));
    return image;
  }

  private List<byte[]> versionsOf(long pageId) {
    return versions.computeIfAbsent(pageId, _ -> new ArrayList<>(List.of(new byte[PAGE_LENGTH])));
  }
}
