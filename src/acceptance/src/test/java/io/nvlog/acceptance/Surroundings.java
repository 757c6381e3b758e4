package io.nvlog.acceptance;

import io.microraft.RaftEndpoint;
import io.microraft.persistence.RaftStoreSerializer;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;

/** The names that the manual's snippets leave to the reader's own program. Never run. */
public abstract class Surroundings {
  protected NvLog log;
  protected Transaction tx;
  protected LogRecord record;
  protected Path file;
  protected Path folder;
  protected byte[] payload;

  // docs/library.md
  protected byte[] debit;
  protected byte[] credit;
  protected long account;
  protected long amount;
  protected long savedPosition;
  protected long lastGoodCommitLsn;
  protected boolean running;
  protected ReadWriteLock lock;
  protected State state;

  // docs/derby.md
  protected Connection connection;

  // docs/engines.md
  protected AriesHandler handler;
  protected AriesHandler.Compensation compensation;
  protected Pool pool;
  protected long pageId;
  protected byte[] change;
  protected byte[] page;
  protected byte[] before;
  protected byte[] after;

  // docs/raft.md
  protected RaftStoreSerializer serializer;
  protected RaftEndpoint self;
  protected List<RaftEndpoint> members;
  protected Transport transport;
  protected StateMachine stateMachine;

  /** Stands in for Spring's. */
  protected @interface Bean {}

  /** Stands in for Spring Boot's. */
  protected interface ApplicationRunner {
    void run(Object arguments) throws Exception;
  }

  protected interface Order {
    byte[] bytes();
  }

  protected interface State {
    void apply(Order order);

    State copy();

    void saveAndSync(long lsn) throws IOException;
  }

  protected interface Pool {
    void apply(byte[] change, long lsn);
  }

  protected void apply(byte[] bytes) {}

  protected void publish(byte[] bytes) {}

  protected void save(long position) {}
}
