package io.nvlog.narayana;

import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import org.jspecify.annotations.Nullable;

/**
 * The name of a stored object, which is usually a transaction.
 *
 * @param type a path such as {@code StateManager/BasicAction}, with no slash at either end
 */
record Key(String type, Uid uid) {
  static Key of(@Nullable Uid uid, @Nullable String typeName) throws ObjectStoreException {
    String type = normalType(typeName);
    if (uid == null || !uid.valid() || type.isEmpty()) {
      throw new ObjectStoreException(
          "an object needs a valid Uid and a type name, not %s and \"%s\""
              .formatted(uid, typeName));
    }
    return new Key(type, uid);
  }

  /** Narayana's types began as folders, and it spells one type with and without extra slashes. */
  static String normalType(@Nullable String typeName) {
    String type = typeName == null ? "" : typeName;
    while (type.contains("//")) {
      type = type.replace("//", "/");
    }
    type = type.startsWith("/") ? type.substring(1) : type;
    return type.endsWith("/") ? type.substring(0, type.length() - 1) : type;
  }

  /**
   * Tells whether this is the decision of a transaction that began here, which recovery can finish
   * by itself. The record of a subordinate transaction waits for its superior instead.
   */
  boolean isDecision() {
    return type.equals("StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction");
  }

  /** Tells whether the type is the given one, or one of its subtypes. */
  boolean isUnder(String parent) {
    return type.startsWith(parent)
        && (type.length() == parent.length() || type.charAt(parent.length()) == '/');
  }

  @Override
  public String toString() {
    return type + "/" + uid;
  }
}
