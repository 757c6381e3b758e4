package io.nvlog.stress;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.StackRoom;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.Messages;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/**
 * Has Lincheck run races under one interleaving after another, those with the fewest thread
 * switches first. The order is the same on every run. An instance is one interleaving.
 */
public final class ModelCheck {
  private static Race race;

  // Made here and not in an operation, as Lincheck instruments what it can reach from an instance.
  private final Rig rig = new Rig(race.medium);
  private final List<Race.Step> steps = race.script.prepare(rig);
  private Throwable failure;

  public ModelCheck() throws IOException {}

  /** Takes the number of interleavings, then the names of races. A failure prints its trace. */
  public static void main(String[] args) throws NoSuchMethodException {
    Messages.log(
        Level.DEBUG, Path.of(""), "logging reads files to start, which a race may not", null);
    for (String name : List.of(args).subList(1, args.length)) {
      race = Race.valueOf(name);
      System.out.println("checking " + race);
      options().invocationsPerIteration(Integer.parseInt(args[0])).check(ModelCheck.class);
    }
  }

  private static ModelCheckingOptions options() throws NoSuchMethodException {
    List<List<Actor>> threads = new ArrayList<>();
    for (int thread = 0; thread < race.threads; thread++) {
      threads.add(
          List.of(new Actor(ModelCheck.class.getMethod("run", int.class), List.of(thread))));
    }
    Actor validation = new Actor(ModelCheck.class.getMethod("validate"), List.of());
    return new ModelCheckingOptions()
        .iterations(0)
        .addCustomScenario(new ExecutionScenario(List.of(), threads, List.of(), validation))
        .verifier(EpsilonVerifier.class)
        .minimizeFailedScenario(false)
        .addGuarantee(forClasses(WatchedMemory.class.getName()).allMethods().treatAsAtomic())

        // These touch nothing that the log's threads share.
        .addGuarantee(
            forClasses(
                    Frame.class.getName(),
                    SuperblockLayout.class.getName(),
                    StackRoom.class.getName())
                .allMethods()
                .ignore())
        .addGuarantee(
            forClasses(Events.class.getName(), Messages.class.getName()).allMethods().ignore())
        .addGuarantee(forClasses(ModelScheduler.class.getName()).methods("permit").ignore())
        .addGuarantee(
            forClasses(Rig.class.getName(), Rig.Pending.class.getName())
                .methods("acknowledge", "note", "payload", "checkRecovery")
                .ignore());
  }

  /** Lincheck would take an exception for a result, so it is kept for {@link #validate}. */
  public void run(int thread) {
    try {
      steps.get(thread).run();
    } catch (Exception | AssertionError e) {
      failure = e;
    }
  }

  @Validate
  public void validate() throws IOException {
    if (failure != null) {
      throw new IllegalStateException(failure.toString(), failure);
    }
    if (race != Race.FAILED_WRITER) {
      rig.checkRecovery();
    }
  }
}
