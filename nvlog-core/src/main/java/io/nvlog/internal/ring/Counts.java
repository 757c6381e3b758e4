package io.nvlog.internal.ring;

import io.nvlog.internal.format.FrameType;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** What the owners of one lane have appended. One thread adds at a time, and any may read. */
public final class Counts {
  private static final VarHandle RECORDS = handle("records");
  private static final VarHandle COMMITS = handle("commits");
  private static final VarHandle FENCES = handle("fences");

  private volatile long records;
  private volatile long commits;
  private volatile long fences;

  Counts() {}

  private static VarHandle handle(String field) {
    return ConstantBootstraps.fieldVarHandle(
        MethodHandles.lookup(), field, VarHandle.class, Counts.class, long.class);
  }

  void add(FrameType type, boolean fenced) {
    add(type.isRecord() ? 1 : 0, type.commits() ? 1 : 0, fenced ? 1 : 0);
  }

  static Counts sum(Counts one, Counts other) {
    Counts sum = new Counts();
    sum.add(one.records + other.records, one.commits + other.commits, one.fences + other.fences);
    return sum;
  }

  private void add(long moreRecords, long moreCommits, long moreFences) {
    RECORDS.setOpaque(this, records + moreRecords);
    COMMITS.setOpaque(this, commits + moreCommits);
    FENCES.setOpaque(this, fences + moreFences);
  }

  /** Returns the records. */
  public long records() {
    return records;
  }

  /** Returns the commits. */
  public long commits() {
    return commits;
  }

  /** Returns the fences, free ones included. */
  public long fences() {
    return fences;
  }
}
