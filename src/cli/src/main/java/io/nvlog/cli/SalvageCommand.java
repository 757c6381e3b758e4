package io.nvlog.cli;

import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Terminal;
import io.nvlog.cli.salvage.Backlog;
import io.nvlog.cli.salvage.NewLog;
import io.nvlog.cli.salvage.Plan;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogLockedException;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.Fate;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists what is lost, and only then writes the rest to a new log. */
@Command(
    name = "salvage",
    header = "Copies the whole transactions to a new log, and lists what is lost.",
    description =
        "The new log has the same LSNs, checkpoint and subscriptions. The original is only"
            + " read, and no file is overwritten.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar salvage orders.nvlog rescued.nvlog > lost.txt",
      "  java -jar nvlog-cli.jar salvage --stop-at-damage orders.nvlog rescued.nvlog",
      "  java -jar nvlog-cli.jar salvage orders-archive rebuilt.nvlog"
    })
final class SalvageCommand extends LogCommand {
  @Parameters(index = "1", paramLabel = "NEW", description = "The new ring, which must not exist.")
  Path target;

  @Option(
      names = "--stop-at-damage",
      description =
          "Keeps nothing after the first damage, since it may build on what is lost. Always so for"
              + " a ring of Derby's.")
  boolean stopAtDamage;

  @Option(
      names = "--from",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Starts with the frame that holds this LSN, and moves the checkpoint up to it.")
  long fromLsn;

  @Option(
      names = "--new-archive",
      paramLabel = "DIR",
      description =
          "An empty folder for the new log's archive. If the original has an archive, the default"
              + " is NEW-archive.")
  @Nullable Path newArchive;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    try {
      return salvage(terminal, disk);
    } catch (LogDamagedException e) {
      // Here the code for damage would say that a log was written.
      throw new IOException(e.getMessage() + "; restore it, or salvage its archive", e);
    }
  }

  private int salvage(Terminal terminal, Disk disk) throws IOException {
    Meter meter = meter(terminal);
    Subject subject = Subject.of(disk, file, archive);
    if (subject.state() == Subject.State.IN_USE) {
      throw new LogLockedException(file, "the log is in use; stop its writer first");
    }
    require(
        fromLsn <= subject.endLsn(),
        "--from " + fromLsn + " is after the end of the log, " + subject.endLsn());
    boolean defaultArchive = newArchive == null && subject.archive() != null;
    NewLog newLog =
        NewLog.at(subject, target, defaultArchive ? Path.of(target + "-archive") : newArchive);

    Findings findings = new Findings(terminal, json);
    findings.problemsOf(subject);
    try (Walk walk = new Walk(subject, meter)) {
      LogStart needed = Backlog.start(subject);
      long startLsn = walk.startFor(fromLsn, needed.frameLsn());
      long position =
          startLsn > needed.frameLsn() ? Math.max(startLsn, needed.position()) : needed.position();
      boolean cuts = stopAtDamage || subject.derby().isPresent();
      Plan plan =
          new Plan(
              subject,
              new LogStart(position, startLsn),
              cuts,
              new PrintedLosses(subject, findings));
      findings.cacheLoss(subject, walk.run("checking", startLsn, plan));
      explain(subject, plan, findings);
      terminal.flush(); // no log is written unless the list of its losses was
      summarize(subject, plan, newLog.write(plan, walk, meter), findings);
    }
    return findings.exitCode();
  }

  private static void explain(Subject subject, Plan plan, Findings findings) throws IOException {
    if (plan.checkpointLsn() > subject.block().checkpoint().lsn()) {
      findings.note("as asked, all before LSN " + plan.startLsn() + " is left out");
    }
    for (var subscription : subject.block().subscriptions().entrySet()) {
      if (subscription.getValue() < plan.start().position()) {
        findings.note(
            "the subscription \"%s\" is invalidated, as the new log starts after its position"
                .formatted(subscription.getKey()));
      }
    }
    if (subject.state() == Subject.State.ARCHIVE) {
      findings.note(
          "what only the ring had, from LSN %d on, is not in the new log or in this list"
              .formatted(subject.endLsn()));
    }
    if (plan.isCut()) {
      findings.print(
          new Json("cut").with("fromLsn", plan.cutLsn()).with("commits", plan.commitsBehindCut()),
          "lost: every transaction that began at or after LSN %d, among them %s that can be read"
              .formatted(plan.cutLsn(), Amounts.count(plan.commitsBehindCut(), "commit")));
    }
    if (plan.isCut() && subject.derby().isPresent()) {
      findings.note(
          "Derby's log files may hold the damaged part already. Try --from %d first: if Derby boots on that ring, nothing is lost"
              .formatted(findings.damageEndLsn()));
    }
  }

  private void summarize(Subject subject, Plan plan, Superblock block, Findings findings)
      throws IOException {
    Json summary =
        new Json("summary")
            .with("path", target)
            .with("id", block.identity().id())
            .with("capacity", block.capacity())
            .with("checkpointLsn", plan.checkpointLsn())
            .with("endLsn", block.stableLsn())
            .with("committed", plan.keptCommits());
    if (block.archive().exists()) {
      summary.with("archive", block.archive().folder());
      findings.note(
          "the new log's archive is " + block.archive().folder() + ", which may be moved");
    }
    if (block.capacity() > subject.block().capacity() || subject.state() == Subject.State.ARCHIVE) {
      findings.note("the new ring's capacity is " + Amounts.bytes(block.capacity()));
    }
    findings.print(
        findings.counts(summary),
        "%s: written, with %s from LSN %d on. %s"
            .formatted(
                target,
                Amounts.count(plan.keptCommits(), "committed transaction"),
                plan.checkpointLsn(),
                findings.exitCode() == Exit.OK
                    ? "No damage was found"
                    : "The original is DAMAGED: " + findings.counts()));
  }

  private record PrintedLosses(Subject subject, Findings findings) implements Plan.Losses {
    @Override
    public void flaw(Flaw flaw) throws IOException {
      findings.flaw(flaw);
    }

    @Override
    public void transaction(Fate fate) throws IOException {
      if (subject.wasTrimmed(fate)) {
        findings.trimmed(fate);
      } else {
        findings.lost(fate);
      }
    }

    @Override
    public void droppedCommit(long transactionId, long commitLsn) throws IOException {
      findings.droppedCommit(transactionId, commitLsn);
    }
  }
}
