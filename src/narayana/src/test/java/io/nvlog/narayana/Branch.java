package io.nvlog.narayana;

import java.util.function.Consumer;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;

/**
 * A resource with a name, as an application server gives it, that reports the steps of the two
 * phases.
 */
record Branch(String name, XAResource database, Consumer<String> steps)
    implements XAResourceWrapper {
  @Override
  public int prepare(Xid xid) throws XAException {
    steps.accept("before prepare " + name);
    int vote = database.prepare(xid);
    steps.accept("after prepare " + name);
    return vote;
  }

  @Override
  public void commit(Xid xid, boolean onePhase) throws XAException {
    steps.accept("before commit " + name);
    database.commit(xid, onePhase);
    steps.accept("after commit " + name);
  }

  @Override
  public void start(Xid xid, int flags) throws XAException {
    database.start(xid, flags);
  }

  @Override
  public void end(Xid xid, int flags) throws XAException {
    database.end(xid, flags);
  }

  @Override
  public void rollback(Xid xid) throws XAException {
    database.rollback(xid);
  }

  @Override
  public void forget(Xid xid) throws XAException {
    database.forget(xid);
  }

  @Override
  public Xid[] recover(int flags) throws XAException {
    return database.recover(flags);
  }

  @Override
  public boolean isSameRM(XAResource other) {
    return other instanceof Branch branch && branch.name.equals(name);
  }

  @Override
  public int getTransactionTimeout() {
    return 0;
  }

  @Override
  public boolean setTransactionTimeout(int seconds) {
    return false;
  }

  @Override
  public XAResource getResource() {
    return database;
  }

  @Override
  public String getProductName() {
    return "Derby";
  }

  @Override
  public String getProductVersion() {
    return "10";
  }

  @Override
  public String getJndiName() {
    return name;
  }
}
