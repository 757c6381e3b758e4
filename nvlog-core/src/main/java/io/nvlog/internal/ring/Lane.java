package io.nvlog.internal.ring;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The log buffer of one transaction, and the three LSNs by which others see what that transaction
 * is doing. One thread owns a lane at a time, and only the owner writes to it.
 *
 * <p>The buffer holds the <em>staged</em> frames, which have their LSNs but are not in the ring
 * yet, and after them the frame being built.
 */
public final class Lane {
  /** Stands for no LSN, and is above all of them, so that a minimum ignores it. */
  public static final long NONE = Long.MAX_VALUE;

  /** The pin of a transaction whose first frame has no LSN yet. */
  static final long BEGINNING = -1;

  private static final int INITIAL_LENGTH = 256;

  /** A larger buffer is dropped with its transaction, which bounds what idle lanes hold. */
  private static final int RETAINED_LENGTH = 256 << 10;

  private static final WeakReference<Thread> NOBODY = new WeakReference<>(null);

  private static final VarHandle OWNED = handle("owned", boolean.class);
  private static final VarHandle RESIDENT = handle("resident", WeakReference.class);
  private static final VarHandle WRITING_FROM = handle("writingFrom", long.class);
  private static final VarHandle STAGED_FROM = handle("stagedFrom", long.class);
  private static final VarHandle STAGED_LENGTH = handle("stagedLength", int.class);
  private static final VarHandle PINNED = handle("pinned", long.class);

  /** Orders the lanes that are made on demand; 0 for those that stay. */
  final long overflowId;

  /** The owner's place in the queue for a sync. */
  final GroupSync.Waiter waiter = new GroupSync.Waiter();

  final Counts counts = new Counts();

  private volatile boolean owned = true;

  /** The only thread that may take a resident lane. Weak, as a thread can hold a class loader. */
  private volatile WeakReference<Thread> resident;

  /** While the owner reserves and stores: no frame that it touches is below this. */
  private volatile long writingFrom = NONE;

  /** The LSN of the first staged frame. */
  private volatile long stagedFrom = NONE;

  /** The first LSN of the open transaction, which a checkpoint must keep. */
  private volatile long pinned = NONE;

  private volatile int stagedLength;
  private volatile byte[] bytes = new byte[INITIAL_LENGTH];

  /** Makes a lane that its maker owns. */
  Lane(long overflowId, @Nullable Thread resident) {
    this.overflowId = overflowId;
    this.resident = resident == null ? NOBODY : new WeakReference<>(resident);
  }

  private static VarHandle handle(String field, Class<?> type) {
    return ConstantBootstraps.fieldVarHandle(
        MethodHandles.lookup(), field, VarHandle.class, Lane.class, type);
  }

  /** Takes a resident lane. Nobody else may, so it needs no atomic step. */
  boolean tryOwnAsResident(Thread thread) {
    if (!resident.refersTo(thread) || owned) {
      return false;
    }
    OWNED.setOpaque(this, true);
    return true;
  }

  /** Makes a thread the resident, if the last one has ended. */
  boolean tryMoveIn(Thread thread) {
    WeakReference<Thread> last = resident;
    Thread living = last.get();
    return (living == null || !living.isAlive())
        && RESIDENT.compareAndSet(this, last, new WeakReference<>(thread));
  }

  /** Takes a shared lane. */
  boolean tryOwn() {
    return !owned && OWNED.compareAndSet(this, false, true);
  }

  void disown() {
    if (bytes.length > RETAINED_LENGTH) {
      bytes = new byte[INITIAL_LENGTH];
    }
    OWNED.setRelease(this, false);
  }

  /**
   * Starts a frame in {@link #bytes()}, in place of any that was started and not appended.
   *
   * @return where the frame starts; its body belongs {@link Frame#HEADER_LENGTH} bytes on
   */
  public int beginFrame(FrameType type, int bodyLength) {
    int at = stagedLength;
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

  long stagedFrom() {
    return stagedFrom;
  }

  int stagedLength() {
    return stagedLength;
  }

  /** Adds the frame just finished to the staged ones. */
  void stage(long lsn, int end) {
    STAGED_LENGTH.setRelease(this, end);
    STAGED_FROM.setRelease(this, Math.min(stagedFrom, lsn));
  }

  /** Forgets the staged frames, which are durable. */
  void clearStaged() {
    STAGED_FROM.setRelease(this, NONE);
    STAGED_LENGTH.setRelease(this, 0);
    VarHandle.storeStoreFence(); // the next frame overwrites them only after this shows
  }

  /**
   * Copies the staged frames for another thread, without holding up the owner. {@code stagedFrom}
   * never takes the same LSN twice, so if it has not changed, the copy is good.
   *
   * @return their length; 0 if the owner has persisted them meanwhile
   */
  int copyStaged(byte[] target) {
    long from = stagedFrom;
    int length = stagedLength;
    byte[] source = bytes;
    if (from == NONE || length > source.length) {
      return 0;
    }
    System.arraycopy(source, 0, target, 0, length);
    VarHandle.acquireFence();
    return stagedFrom == from ? length : 0;
  }
}
