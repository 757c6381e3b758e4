package io.nvlog.cli.inspect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Optional;

/**
 * What nvlog-derby keeps as the state of a ring's checkpoints. Its {@code RingLabel} owns the
 * layout.
 *
 * @param database the folder of the ring's database
 * @param inUse whether the ring may hold commits that the database's log files lack
 */
public record DerbyLabel(String database, boolean inUse) {
  private static final byte[] MAGIC_AND_VERSION = "NVDR\1".getBytes(US_ASCII);
  private static final int IN_USE = 5;
  private static final int FOLDER = 22;

  static Optional<DerbyLabel> decode(byte[] state) {
    if (state.length < FOLDER || !Arrays.equals(state, 0, IN_USE, MAGIC_AND_VERSION, 0, IN_USE)) {
      return Optional.empty();
    }
    String database = new String(state, FOLDER, state.length - FOLDER, UTF_8);
    return Optional.of(new DerbyLabel(database, state[IN_USE] != 0));
  }
}
