package io.nvlog.narayana;

import com.arjuna.ats.arjuna.objectstore.StateStatus;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored for one object, and the rules by which Narayana's default store changes it.
 * Immutable. A change that does not apply returns the same instance.
 */
final class States {
  private static final Slot[] SLOTS = Slot.values();
  private static final int ABSENT = -1;
  static final States NONE = new States(new byte[SLOTS.length][]);

  private final byte[] @Nullable [] bySlot;

  private States(byte[] @Nullable [] bySlot) {
    this.bySlot = bySlot;
  }

  byte @Nullable [] get(Slot slot) {
    return bySlot[slot.index];
  }

  /** Returns a constant of {@link StateStatus}. */
  int status() {
    Slot slot = current();
    return slot == null ? StateStatus.OS_UNKNOWN : slot.status;
  }

  boolean isEmpty() {
    return current() == null;
  }

  States with(Slot slot, byte @Nullable [] state) {
    byte[] @Nullable [] next = bySlot.clone();
    next[slot.index] = state;
    return new States(next);
  }

  /** Nothing can be removed from a hidden object. */
  boolean canRemove(Slot slot) {
    return get(slot) != null && (current() == Slot.COMMITTED || current() == Slot.UNCOMMITTED);
  }

  States without(Slot slot) {
    return canRemove(slot) ? with(slot, null) : this;
  }

  States committed() {
    return switch (current()) {
      case UNCOMMITTED -> movedTo(Slot.COMMITTED);
      case UNCOMMITTED_HIDDEN -> movedTo(Slot.COMMITTED_HIDDEN);
      case null, default -> this;
    };
  }

  States hidden() {
    return switch (current()) {
      case UNCOMMITTED -> movedTo(Slot.UNCOMMITTED_HIDDEN);
      case COMMITTED -> movedTo(Slot.COMMITTED_HIDDEN);
      case null, default -> this;
    };
  }

  States revealed() {
    return switch (current()) {
      case UNCOMMITTED_HIDDEN -> movedTo(Slot.UNCOMMITTED);
      case COMMITTED_HIDDEN -> movedTo(Slot.COMMITTED);
      case null, default -> this;
    };
  }

  private States movedTo(Slot target) {
    Slot source = current();
    return source == null ? this : with(target, get(source)).with(source, null);
  }

  private @Nullable Slot current() {
    for (Slot slot : SLOTS) {
      if (get(slot) != null) {
        return slot;
      }
    }
    return null;
  }

  long encodedLength() {
    long length = 0;
    for (byte[] state : bySlot) {
      length += Integer.BYTES + (state == null ? 0L : state.length);
    }
    return length;
  }

  void encode(ByteBuffer out) {
    for (byte[] state : bySlot) {
      if (state == null) {
        out.putInt(ABSENT);
      } else {
        out.putInt(state.length).put(state);
      }
    }
  }

  static States decode(ByteBuffer in) {
    byte[] @Nullable [] bySlot = new byte[SLOTS.length][];
    for (int i = 0; i < bySlot.length; i++) {
      int length = in.getInt();
      bySlot[i] = length == ABSENT ? null : Entry.take(in, length);
    }
    return new States(bySlot);
  }
}
