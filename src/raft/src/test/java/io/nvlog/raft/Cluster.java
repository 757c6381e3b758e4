package io.nvlog.raft;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/**
 * Nodes in child JVMs. Each has one loopback connection, to this process, which passes their
 * messages on. So no node ever dials a port that a dead one has given up.
 */
final class Cluster implements AutoCloseable {
  private static final int PATIENCE_MINUTES = 3;

  private final Path folder;
  private final Map<RaftEndpoint, Child> children = new ConcurrentHashMap<>();
  private final Map<RaftEndpoint, Wire> wires = new ConcurrentHashMap<>();
  private final Queue<Wire.Acknowledged> acknowledged = new ConcurrentLinkedQueue<>();
  private final Semaphore newWrites = new Semaphore(0);
  private final BlockingQueue<Wire.Audited> audits = new LinkedBlockingQueue<>();
  private volatile RaftEndpoint leader;
  private int started;

  private record Child(Process process, ServerSocket server, Thread listener) {}

  Cluster(Path folder) {
    this.folder = folder;
  }

  Path logOf(RaftEndpoint member) {
    return folder.resolve(member.getId() + ".nvlog");
  }

  /** Returns the node that acknowledged a write last. */
  RaftEndpoint leader() {
    return leader;
  }

  List<Wire.Acknowledged> acknowledged() {
    return List.copyOf(acknowledged);
  }

  void start(Collection<RaftEndpoint> members) throws IOException {
    for (RaftEndpoint member : members) {
      ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "--class-path=" + System.getProperty("java.class.path"),
                  Node.class.getName(),
                  member.getId().toString(),
                  logOf(member).toString(),
                  Integer.toString(server.getLocalPort()),
                  ++started + "-")
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(output().toFile()))
              .start();
      Thread listener = Thread.ofPlatform().daemon().start(() -> listen(member, server));
      children.put(member, new Child(process, server, listener));
    }
  }

  /** Sends SIGKILL to them all at once, and then takes in all that they had sent. */
  void kill(Collection<RaftEndpoint> members) throws IOException, InterruptedException {
    List<Child> victims = members.stream().map(children::remove).toList();
    victims.forEach(child -> child.process().destroyForcibly());
    for (Child child : victims) {
      child.process().waitFor();
      child.server().close();
      child.listener().join();
    }
    for (Child child : victims) {
      assertThat(child.process().exitValue()).as(this::printed).isEqualTo(137);
    }
  }

  void awaitWrites(int count) throws InterruptedException {
    newWrites.drainPermits();
    assertThat(newWrites.tryAcquire(count, PATIENCE_MINUTES, MINUTES)).as(this::printed).isTrue();
  }

  /** Returns a node's ledger, once that reaches as far as the writes acknowledged so far. */
  Wire.Audited audit(RaftEndpoint member) throws InterruptedException {
    int length = acknowledged.stream().mapToInt(write -> write.position() + 1).max().orElse(0);
    while (!wires.containsKey(member)) {
      assertThat(children.get(member).process().isAlive()).as(this::printed).isTrue();
      Thread.sleep(10);
    }
    wires.get(member).send(new Wire.Audit(length));
    Wire.Audited answer = audits.poll(PATIENCE_MINUTES, MINUTES);
    assertThat(answer).as(this::printed).isNotNull();
    return answer;
  }

  private void listen(RaftEndpoint member, ServerSocket server) {
    try (Socket socket = server.accept()) {
      Wire wire = new Wire(socket);
      wires.put(member, wire);
      try {
        while (true) {
          handle(member, wire.receive());
        }
      } finally {
        wires.remove(member).stopSending();
      }
    } catch (IOException | ClassNotFoundException e) {
      // The node was killed. If it died of anything else, its exit status will show that.
    }
  }

  private void handle(RaftEndpoint sender, Wire.Message message) {
    switch (message) {
      case Wire.Routed routed -> {
        Wire target = wires.get(routed.target());
        if (target != null) {
          target.send(routed);
        }
      }
      case Wire.Acknowledged write -> {
        leader = sender;
        acknowledged.add(write);
        newWrites.release();
      }
      case Wire.Audited answer -> audits.add(answer);
      case Wire.Audit _ -> throw new IllegalStateException("only the test sends that");
    }
  }

  private Path output() {
    return folder.resolve("output.txt");
  }

  private String printed() {
    try {
      String all = Files.readString(output());
      return "the nodes last printed:\n" + all.substring(Math.max(0, all.length() - 20_000));
    } catch (IOException e) {
      return e.toString();
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    kill(List.copyOf(children.keySet()));
  }
}
