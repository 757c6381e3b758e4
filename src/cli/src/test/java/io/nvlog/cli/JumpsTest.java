package io.nvlog.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.LsnRange;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.PositionDiscardedException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log whose LSNs jump, as they do after a restore. */
class JumpsTest {
  @TempDir Path folder;
  Path ring;
  Path archive;
  Path rescued;
  LsnRange jump;

  @BeforeEach
  void nameFiles() {
    ring = Logs.ring(folder);
    archive = Logs.archive(folder);
    rescued = folder.resolve("rescued");
  }

  /** The jump skips whole laps, so the older frames stay where they are. */
  private void writeWithAJump(NvLogBuilder builder) throws IOException {
    try (NvLog log = builder.open()) {
      log.append(Logs.bytes("before"));
    }
    Superblock block = RingBytes.header(ring).superblock();
    jump = new LsnRange(block.stableLsn(), block.stableLsn() + Frame.LINE + (1L << 55));
    long endLsn = jump.toLsn() + Frame.LINE;
    Frame layout = new Frame(block.identity().salt());
    byte[] marker = layout.jumpMarker(jump.fromLsn(), jump.toLsn());
    RingBytes.overwrite(ring, RingBytes.offsetOf(jump.fromLsn()), marker);
    RingBytes.overwrite(
        ring, RingBytes.offsetOf(jump.toLsn()), layout.gapMarker(jump.toLsn(), endLsn));
    Superblock restored = new Jumps(List.of(jump)).addTo(block).withStable(endLsn);
    RingBytes.overwrite(ring, 0, SuperblockLayout.encodeHeader(restored));
    try (NvLog log = builder.open()) {
      log.append(Logs.bytes("after"));
    }
  }

  @Test
  void aJumpInTheArchiveIsNoDamage() throws IOException {
    writeWithAJump(Sample.builder(ring).archiveTo(archive).keepArchive(true));
    assertReadsWhole(ring);
    assertReadsWhole(archive);
    Tool.run("salvage", archive, rescued).exits(0);
    assertThat(Sample.texts(rescued)).containsExactly("before", "after");

    Files.delete(Sample.segments(archive).getFirst());
    assertThat(Tool.run("verify", "--json", ring).exits(1).one("summary"))
        .containsEntry("damagedBytes", Frame.LINE)
        .containsEntry("records", 1);
  }

  @Test
  void salvageMendsADamagedMarkerAndStillRefusesWhatWasSkipped() throws IOException {
    writeWithAJump(Sample.builder(ring));
    assertReadsWhole(ring);
    assertThat(Tool.run("info", "--json", ring).one("info")).containsEntry("usedBytes", 256);
    Sample.harm(ring, jump.fromLsn());
    assertThat(Tool.run("salvage", "--json", ring, rescued).exits(1).one("summary"))
        .containsEntry("damagedBytes", Frame.LINE)
        .containsEntry("capacity", Logs.MIB);
    assertReadsWhole(rescued);
    try (NvLog log = Sample.builder(rescued).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("before", "after");
      assertThatThrownBy(() -> log.read(jump.fromLsn() + 4096))
          .isInstanceOf(PositionDiscardedException.class);
    }
  }

  private void assertReadsWhole(Path path) {
    assertThat(Tool.run("info", "--json", path).exits(0).numbers("jump", "toLsn"))
        .containsExactly(jump.toLsn());
    Tool dump = Tool.run("dump", "--json", path).exits(0);
    assertThat(dump.all("frame")).extracting("text").containsExactly("before", "after");
    assertThat(dump.numbers("jump", "fromLsn")).containsExactly(jump.fromLsn());
    assertThat(Tool.run("dump", "--from", 1L << 50, path).exits(0).out())
        .startsWith(jump.fromLsn() + " jump")
        .contains("\"after\"");
    assertThat(Tool.run("verify", path).exits(0).out()).contains("2 records");
  }
}
