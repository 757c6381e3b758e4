package io.nvlog.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Edits of the production source that only some interleavings expose. */
enum Mutant {
  TAIL_IS_SET_WITHOUT_COMPARING(
      Race.RESERVATION,
      "ring/Space",
      "cells.compareAndExchange(TAIL, lsn, lsn + size);",
      "lsn; cells.set(TAIL, lsn + size);",
      "given out twice|overwritten"),

  WRITER_SHOWS_ITS_BOUND_AFTER_RESERVING(
      Race.HORIZON,
      "ring/Space",
      "lane.writingFromRelease(Math.min(lsn, storesFromLsn));\n"
          + "        long seen = cells.compareAndExchange(TAIL, lsn, lsn + size);",
      "long seen = cells.compareAndExchange(TAIL, lsn, lsn + size);"
          + " lane.writingFromRelease(Math.min(lsn, storesFromLsn));",
      "a flush left a frame unstable"),

  FLUSHER_LEAVES_THE_FENCE_TO_THE_OWNER(
      Race.FLUSHER_HAND_OVER, "ring/Horizon", "ring.fence();", "", "unstable"),

  CLOSE_LETS_A_WRITER_RESERVE(
      Race.CLOSE_ON_PMEM,
      "ring/Space",
      "cells.updateAndGet(TAIL, tail -> tail | STOPPED);",
      "",
      "after the mapping was gone|recovered .* and not"),

  TRANSACTION_PINS_ONLY_AFTER_RESERVING(
      Race.CHECKPOINT,
      "ring/Appender",
      "lane.pinRelease(Lane.BEGINNING);",
      "",
      "late store|recovered .* and not|LogTruncatedException"),

  NEXT_LEADER_IS_NOT_WOKEN(
      Race.GROUP_COMMIT, "ring/GroupSync", "wake(leader, Turn.LEAD);", "", "hung|livelock");

  /** The race that has to find it. */
  final Race race;

  /** A pattern for what the report has to say. */
  final String symptom;

  private final Path source;
  private final String correct;
  private final String wrong;

  Mutant(Race race, String type, String correct, String wrong, String symptom) {
    this.race = race;
    this.source = Path.of("src/main/java/io/nvlog/internal", type + ".java");
    this.correct = correct;
    this.wrong = wrong;
    this.symptom = symptom;
  }

  void compileTo(Path folder) throws IOException {
    String text = Files.readString(source);
    assertThat(text).containsOnlyOnce(correct);
    Path edited = folder.resolve(source.getFileName());
    Files.writeString(edited, text.replace(correct, wrong));
    String[] arguments = {
      "-proc:none", "-d", "" + folder, "-cp", System.getProperty("java.class.path"), "" + edited
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }
}
