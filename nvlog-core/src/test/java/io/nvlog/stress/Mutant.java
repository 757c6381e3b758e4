package io.nvlog.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Edits of the production source that only some interleavings expose. */
enum Mutant {
  END_IS_SET_WITHOUT_COMPARING(
      Race.RESERVATION,
      "ring/End",
      "return word.compareAndExchange(fromLsn, toLsn);",
      "long seen = word.get(); if (seen == fromLsn) { word.raiseTo(toLsn); } return seen;",
      "given out twice|overwritten"),
  WRITER_SHOWS_ITS_BOUND_AFTER_RESERVING(
      Race.WATERMARKS,
      "ring/Reservations",
      "lane.writingFromRelease(fromLsn);\n      long seen = end.tryMove(lsn, lsn + size);",
      "long seen = end.tryMove(lsn, lsn + size); lane.writingFromRelease(fromLsn);",
      "a flush left a frame unstable"),
  FLUSHER_LEAVES_THE_FENCE_TO_THE_OWNER(
      Race.FLUSHER_HAND_OVER,
      "persist/Fenced",
      "ring.fence();\n    } catch",
      "} catch",
      "unstable"),
  CLOSE_LETS_A_WRITER_RESERVE(
      Race.CLOSE_ON_PMEM,
      "ring/End",
      "word.setBits(STOPPED)",
      "{}",
      "after the mapping was gone|recovered .* and not"),
  TRANSACTION_PINS_ONLY_AFTER_RESERVING(
      Race.CHECKPOINT,
      "ring/Appender",
      "lane.pinRelease(Lane.BEGINNING);",
      "",
      "late store|recovered .* and not|LogTruncatedException"),
  LEADER_LEAVES_WITHOUT_HANDING_OVER(
      Race.GROUP_COMMIT,
      "persist/SyncQueue",
      "tryLead();\n      handOver();",
      "tryLead();",
      "hung|livelock");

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
