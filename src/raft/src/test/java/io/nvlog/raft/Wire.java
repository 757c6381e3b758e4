package io.nvlog.raft;

import io.microraft.RaftEndpoint;
import io.microraft.model.message.RaftMessage;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A connection between the test and a node that it started. A sender never waits. */
final class Wire {
  private static final ObjectInputFilter KNOWN_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "io.microraft.**;io.nvlog.raft.*;java.util.*;java.lang.*;!*");

  private final BlockingQueue<Message> outbox = new LinkedBlockingQueue<>();
  private final ObjectInputStream in;
  private final Thread sender;

  sealed interface Message extends Serializable {}

  /** From one node to another. */
  record Routed(RaftEndpoint target, RaftMessage message) implements Message {}

  /** The cluster has committed a write, at this place in the ledger. */
  record Acknowledged(int position, String id) implements Message {}

  /** Asks for the ledger, once it has this length. */
  record Audit(int length) implements Message {}

  /** The answer to an {@link Audit}, and how many snapshots the node has had from others. */
  record Audited(List<String> ids, int snapshotsReceived) implements Message {}

  Wire(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    var out = new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    out.flush();
    in = new ObjectInputStream(new BufferedInputStream(socket.getInputStream()));
    in.setObjectInputFilter(KNOWN_CLASSES);
    sender = Thread.ofPlatform().daemon().start(() -> sendAll(out));
  }

  void send(Message message) {
    if (sender.isAlive()) {
      outbox.add(message);
    }
  }

  Message receive() throws IOException, ClassNotFoundException {
    return (Message) in.readObject();
  }

  void stopSending() {
    sender.interrupt();
  }

  private void sendAll(ObjectOutputStream out) {
    try {
      while (true) {
        out.writeObject(outbox.take());
        out.reset();
        out.flush();
      }
    } catch (IOException | InterruptedException e) {
      // The other end has gone, and Raft copes with lost messages.
    }
  }
}
