package io.nvlog.internal.ring;

import java.io.IOException;

/** Where a frame goes once it has its LSN. Each kind of medium has its own. */
public interface FrameSink {
  /**
   * Takes a frame, after any that its lane has staged.
   *
   * @param at where the frame starts in the array, which is 0 unless that is the lane's
   * @param mayStage whether it may stay in the lane until a later frame comes
   */
  void put(Lane lane, long lsn, byte[] frames, int at, int size, boolean mayStage)
      throws IOException;
}
