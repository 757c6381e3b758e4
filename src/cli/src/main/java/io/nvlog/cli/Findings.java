package io.nvlog.cli;

import io.nvlog.cli.inspect.Extent;
import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Problem;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.recovery.Fate;
import io.nvlog.internal.recovery.Verdict;
import java.io.IOException;
import java.util.StringJoiner;

/** Prints what is wrong with a log as it is found, the same for every command, and counts it. */
final class Findings {
  private final Terminal terminal;
  private final boolean json;

  private long problems;
  private long damagedRanges;
  private long damagedBytes;
  private long damageEndLsn;
  private long lostTransactions;

  Findings(Terminal terminal, boolean json) {
    this.terminal = terminal;
    this.json = json;
  }

  void print(Json object, String text) throws IOException {
    terminal.print(json ? object.toString() : text);
  }

  void note(String text) throws IOException {
    print(new Json("note").with("text", text), "note: " + text);
  }

  /** Prints what the headers show. */
  void problemsOf(Subject subject) throws IOException {
    for (Problem problem : subject.problems()) {
      problems++;
      print(
          new Json("problem").with("file", problem.file()).with("reason", problem.reason()),
          "damaged: " + problem.file() + ": " + problem.reason());
    }
    if (subject.state() == Subject.State.CRASHED && subject.header().copyDamaged()) {
      note("one of the header's two copies is torn or damaged; the next open mends it");
    }
    if (subject.machineCrashAssumed()) {
      note(
          "commits were not synced, and this is another boot, mount or machine, so the newest may"
              + " be gone, and recovery stops at the first hole");
    }
  }

  void flaw(Flaw flaw) throws IOException {
    long length = flaw.toLsn() - flaw.fromLsn();
    if (flaw.kind() == Flaw.Kind.DAMAGED) {
      damagedRanges++;
      damagedBytes += length;
      damageEndLsn = flaw.toLsn();
    }
    String kind = Json.word(flaw.kind());
    Json object =
        new Json(kind)
            .with("fromLsn", flaw.fromLsn())
            .with("toLsn", flaw.toLsn())
            .with("file", flaw.file());
    String place = flaw.file().toString();
    if (flaw.offset() != Extent.NO_OFFSET) {
      object.with("offset", flaw.offset());
      place += ", offset " + flaw.offset();
    }
    print(
        object.with("reason", flaw.reason()),
        "%s: LSN %d to %d (%s; %s): %s"
            .formatted(
                kind, flaw.fromLsn(), flaw.toLsn(), Amounts.bytes(length), place, flaw.reason()));
  }

  void lost(Fate fate) throws IOException {
    lostTransactions++;
    String cause =
        switch (fate.integrity()) {
          case WHOLE -> "";
          case BEGAN_EARLIER -> ", but began before the start";
          case BROKEN -> ", but a part of it is damaged";
        };
    print(
        describe("lost", fate),
        "lost: transaction %d %s%s; %s can be read%s"
            .formatted(
                fate.id(),
                ending(fate),
                cause,
                Amounts.count(fate.records(), "record"),
                updates(fate)));
  }

  private static Json describe(String kind, Fate fate) {
    return new Json(kind)
        .with("tx", fate.id())
        .with("ending", fate.ending())
        .with("lastLsn", fate.lastLsn())
        .with("integrity", fate.integrity())
        .with("readableRecords", fate.records())
        .with("hasUpdates", fate.hasUpdates());
  }

  private static String ending(Fate fate) {
    return switch (fate.ending()) {
      case COMMITTED -> "committed at LSN " + fate.lastLsn();
      case ABORTED -> "aborted at LSN " + fate.lastLsn();
      case UNFINISHED -> "never ended";
      case IN_DOUBT -> "may have committed in a damaged range after LSN " + fate.lastLsn();
    };
  }

  private static String updates(Fate fate) {
    return fate.hasUpdates() ? ", and pages may hold its updates" : "";
  }

  /**
   * Names a transaction that lacks its start because the archive was trimmed, which is no damage.
   */
  void trimmed(Fate fate) throws IOException {
    print(
        describe("trimmed", fate),
        "trimmed: transaction %d %s, but began before the first segment, so it cannot be replayed%s"
            .formatted(fate.id(), ending(fate), updates(fate)));
  }

  /**
   * Says so if the scan found that pages were lost, although the machine has not been restarted.
   */
  void cacheLoss(Subject subject, Verdict verdict) throws IOException {
    if (verdict.tally().machineCrashAssumed() && !subject.machineCrashAssumed()) {
      note(
          "commits were not synced, and some of the file's pages were lost, so the newest commits"
              + " are gone, and recovery stops at the first missing page");
    }
  }

  void droppedCommit(long transactionId, long commitLsn) throws IOException {
    print(
        new Json("dropped").with("tx", transactionId).with("commitLsn", commitLsn),
        "dropped: transaction %d has a commit at LSN %d, but the crash tore something before it"
            .formatted(transactionId, commitLsn));
  }

  /** Adds the counts to a summary. */
  Json counts(Json summary) {
    return summary
        .with("problems", problems)
        .with("damagedRanges", damagedRanges)
        .with("damagedBytes", damagedBytes)
        .with("lostTransactions", lostTransactions);
  }

  /** Returns the counts that are not zero, in words. */
  String counts() {
    StringJoiner parts = new StringJoiner(", ");
    if (damagedRanges > 0) {
      parts.add(Amounts.bytes(damagedBytes) + " in " + Amounts.count(damagedRanges, "range"));
    }
    if (lostTransactions > 0) {
      parts.add(Amounts.count(lostTransactions, "partly readable transaction"));
    }
    if (problems > 0) {
      parts.add(Amounts.count(problems, "problem") + " with a file or a header");
    }
    return parts.toString();
  }

  /** Returns where the last damaged range ends, or 0. */
  long damageEndLsn() {
    return damageEndLsn;
  }

  int exitCode() {
    return problems + damagedRanges + lostTransactions == 0 ? Exit.OK : Exit.DAMAGED;
  }
}
