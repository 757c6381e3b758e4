package io.nvlog.internal.ring;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Notes;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The log buffer of one transaction, and the LSNs by which others see what that transaction is
 * doing. One thread owns a lane at a time, and only the owner writes to it.
 *
 * <p>The buffer holds the <em>staged</em> frames, which have their LSNs but are not in the ring
 * yet, and after them the frame being built.
 */
public final class Lane {
  /** Stands for no LSN, and is above all of them, so that a minimum ignores it. */
  public static final long NONE = Long.MAX_VALUE;

  /** A transaction that has staged this much stores it, and starts its buffer afresh. */
  public static final int MAX_STAGED_LENGTH = 32 << 10;

  /** The pin of a transaction whose first frame has no LSN yet. */
  static final long BEGINNING = -1;

  private static final int INITIAL_LENGTH = 256;

  /** A larger buffer is dropped with its transaction, which bounds what idle lanes hold. */
  private static final int RETAINED_LENGTH = 256 << 10;

  private static final WeakReference<Thread> NOBODY = new WeakReference<>(null);

  private static final VarHandle OWNED = handle("owned", long.class);
  private static final VarHandle RESIDENT = handle("resident", WeakReference.class);
  private static final VarHandle WRITING_FROM = handle("writingFrom", long.class);
  private static final VarHandle STAGED_FROM = handle("stagedFrom", long.class);
  private static final VarHandle STAGED_LENGTH = handle("stagedLength", long.class);
  private static final VarHandle PINNED = handle("pinned", long.class);
  private static final VarHandle RECORDS = handle("records", long.class);
  private static final VarHandle COMMITS = handle("commits", long.class);
  private static final VarHandle FENCES = handle("fences", long.class);

  // What each append changes is all longs, which the JVM keeps together between these two pads.
  @SuppressWarnings("unused")
  private long before1, before2, before3, before4, before5, before6, before7;

  /** 1 while the lane has an owner. */
  private volatile long owned = 1;

  /** The id of the resident, or 0. No two threads ever have the same. */
  private volatile long residentId;

  /** What the claim has as its first LSN, or 0 if that is not known. Only the owner reads it. */
  long claimFromLsn;

  /** While the owner reserves and stores: no frame that it touches is below this. */
  volatile long writingFrom = NONE;

  /** Where the lane's newest frame ends. Only the owner reads it. */
  long endLsn = Superblock.FIRST_LSN;

  /** How much other lanes wrote between this one's last two frames. Only the owner reads it. */
  long rivalBytes;

  /** Where the newest frame that was put ends. Only the owner reads it. */
  long filledLsn = Superblock.FIRST_LSN;

  /** The LSN of the first staged frame. */
  private volatile long stagedFrom = NONE;

  private volatile long stagedLength;

  /** The first LSN of the open transaction, which a checkpoint must keep. */
  private volatile long pinned = NONE;

  private volatile long records;
  private volatile long commits;
  private volatile long fences;

  @SuppressWarnings("unused")
  private long after1, after2, after3, after4, after5, after6, after7;

  /** Orders the lanes that are made on demand; 0 for the standing ones. */
  final long overflowId;

  /** Where on the claim page the owner notes what it stores, if anywhere. */
  @Nullable Notes claim;

  /** Which spare slot that is, while a lane that is not standing has one. */
  int spareSlot;

  /** The only thread that may take a resident lane. Weak, as a thread can hold a class loader. */
  private volatile WeakReference<Thread> resident;

  private volatile byte[] bytes = new byte[INITIAL_LENGTH];

  /** Makes a lane that its maker owns. */
  Lane(long overflowId, @Nullable Notes claim, @Nullable Thread resident) {
    this.overflowId = overflowId;
    this.claim = claim;
    this.resident = resident == null ? NOBODY : new WeakReference<>(resident);
    this.residentId = resident == null ? 0 : resident.threadId();
  }

  private static VarHandle handle(String field, Class<?> type) {
    return ConstantBootstraps.fieldVarHandle(
        MethodHandles.lookup(), field, VarHandle.class, Lane.class, type);
  }

  /** Takes a resident lane. Nobody else may, so it needs no atomic step. */
  boolean tryOwnAsResident(Thread thread) {
    if (residentId != thread.threadId() || owned != 0) {
      return false;
    }
    OWNED.setOpaque(this, 1L);
    return true;
  }

  /** Makes a thread the resident, if the last one has ended. */
  boolean tryMoveIn(Thread thread) {
    WeakReference<Thread> last = resident;
    Thread living = last.get();
    if ((living != null && living.isAlive())
        || !RESIDENT.compareAndSet(this, last, new WeakReference<>(thread))) {
      return false;
    }
    residentId = thread.threadId();
    return true;
  }

  /** Takes a shared lane. */
  boolean tryOwn() {
    return owned == 0 && OWNED.compareAndSet(this, 0L, 1L);
  }

  void disown() {
    if (bytes.length > RETAINED_LENGTH) {
      bytes = new byte[INITIAL_LENGTH];
    }
    OWNED.setRelease(this, 0L);
  }

  /**
   * Starts a frame in {@link #bytes()}, in place of any that was started and not appended.
   *
   * @return where the frame starts; its body belongs {@link Frame#HEADER_LENGTH} bytes on
   */
  public int beginFrame(FrameType type, int bodyLength) {
    int at = stagedLength();
    int end = at + (int) Frame.footprint(bodyLength);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, Math.min(2 * bytes.length, RETAINED_LENGTH)));
    }
    Frame.begin(bytes, at, type, bodyLength);
    return at;
  }

  /** Returns the buffer, which {@link #beginFrame} may replace. */
  public byte[] bytes() {
    return bytes;
  }

  /** Tells whether the lane stays with its log. Only such a lane may stage frames. */
  public boolean isStanding() {
    return overflowId == 0;
  }

  /** Tells whether the owner has a reservation that it has not filled. */
  boolean owesFrame() {
    return endLsn != filledLsn;
  }

  long writingFrom() {
    return writingFrom;
  }

  void writingFromRelease(long lsn) {
    WRITING_FROM.setRelease(this, lsn);
  }

  /** Returns an LSN that is not above the open transaction's first, or {@link #NONE}. */
  long pinned() {
    long writing = writingFrom; // first, since the owner pins the real LSN before it clears this
    long lsn = pinned;
    return lsn == BEGINNING ? writing : lsn;
  }

  /**
   * Keeps checkpoints from freeing the log at an LSN and above, or lets them with {@link #NONE}.
   */
  public void pinRelease(long lsn) {
    PINNED.setRelease(this, lsn);
  }

  /** Returns the LSN of the first staged frame, or {@link #NONE}. */
  public long stagedFrom() {
    return stagedFrom;
  }

  int stagedLength() {
    return (int) stagedLength;
  }

  /** Adds the frame just finished to the staged ones. */
  public void stage(long lsn, int end) {
    STAGED_LENGTH.setRelease(this, (long) end);
    STAGED_FROM.setRelease(this, Math.min(stagedFrom, lsn));
  }

  /** Tells whether frames are staged, and the buffer as it is can stage one more record. */
  public boolean canStageAnother(int length) {
    long at = stagedLength;
    return at > 0 && at + Frame.footprint(length) <= Math.min(bytes.length, MAX_STAGED_LENGTH);
  }

  /** Adds a record to the frames that are staged already, which fills the owner's reservation. */
  void stagedAnother(int end) {
    STAGED_LENGTH.setRelease(this, (long) end);
    RECORDS.setOpaque(this, records + 1);
    WRITING_FROM.setRelease(this, NONE);
    filledLsn = endLsn;
  }

  /** Counts the owner's fence, and forgets the staged frames, which it has made durable. */
  public void fenced() {
    FENCES.setOpaque(this, fences + 1);
    if (stagedLength != 0) {
      STAGED_FROM.setRelease(this, NONE);
      STAGED_LENGTH.setRelease(this, 0L);
      VarHandle.storeStoreFence(); // the next frame overwrites them only after this shows
    }
  }

  void count(int moreRecords, int moreCommits) {
    RECORDS.setOpaque(this, records + moreRecords);
    COMMITS.setOpaque(this, commits + moreCommits);
  }

  Counts counts() {
    return new Counts(records, commits, fences);
  }

  /**
   * Copies the staged frames for another thread, without holding up the owner. {@code stagedFrom}
   * never takes the same LSN twice, so if it has not changed, the copy is good.
   *
   * @return their length; 0 if the owner has persisted them meanwhile
   */
  public int copyStaged(byte[] target) {
    long from = stagedFrom;
    int length = stagedLength();
    byte[] source = bytes;
    if (from == NONE || length > source.length) {
      return 0;
    }
    System.arraycopy(source, 0, target, 0, length);
    VarHandle.acquireFence();
    return stagedFrom == from ? length : 0;
  }
}
