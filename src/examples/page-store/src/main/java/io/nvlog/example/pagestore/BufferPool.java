package io.nvlog.example.pagestore;

import io.nvlog.NvLog;
import io.nvlog.engine.PageDiff;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** A few pages in memory. It evicts the least recently used one, committed or not. */
final class BufferPool {
  /** A page starts with the LSN of the last record that was applied to it. */
  static final int LSN_LENGTH = Long.BYTES;

  private final NvLog log;
  private final PageFile file;
  private final int size;
  private final Map<Long, byte[]> pages = new LinkedHashMap<>(16, 0.75f, true);

  /** For each dirty page, the first change that the file lacks. */
  private final Map<Long, Long> dirtySince = new HashMap<>();

  private long previousSyncLsn;

  BufferPool(NvLog log, PageFile file, int size) {
    this.log = log;
    this.file = file;
    this.size = size;
  }

  static long lsnOf(byte[] page) {
    return ByteBuffer.wrap(page).getLong();
  }

  byte[] get(long pageId) throws IOException {
    byte[] page = pages.get(pageId);
    if (page == null) {
      if (pages.size() == size) {
        evict(pages.keySet().iterator().next());
      }
      page = file.read(pageId);
      pages.put(pageId, page);
    }
    return page;
  }

  /** Applies a logged change, and stamps the page with its LSN. */
  void apply(PageDiff diff, long lsn) throws IOException {
    byte[] page = get(diff.pageId());
    diff.redo(page);
    ByteBuffer.wrap(page).putLong(lsn);
    dirtySince.putIfAbsent(diff.pageId(), lsn);
  }

  private void evict(long pageId) throws IOException {
    writeBack(pageId);
    pages.remove(pageId);
  }

  private void writeBack(long pageId) throws IOException {
    if (dirtySince.containsKey(pageId)) {
      byte[] page = get(pageId);
      log.flush(lsnOf(page)); // the write-ahead rule
      file.write(pageId, page);
      dirtySince.remove(pageId);
    }
  }

  /**
   * Syncs the file, and returns the LSN from which redo would have to start. A page that is too
   * busy to be evicted would hold that LSN back for ever, so first this writes the pages that have
   * been dirty since before the previous call.
   */
  long sync() throws IOException {
    for (var dirty : new TreeMap<>(dirtySince).entrySet()) {
      if (dirty.getValue() < previousSyncLsn) {
        writeBack(dirty.getKey());
      }
    }
    file.sync();
    previousSyncLsn = log.endLsn();
    return dirtySince.values().stream().min(Long::compare).orElse(previousSyncLsn);
  }
}
