<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nvlog</groupId>
    <artifactId>nvlog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nvlog-core</artifactId>
  <name>nvlog-core</name>
  <description>The log: the module io.nvlog, with no runtime dependency.</description>

  <properties>
    <tests.order>reversealphabetical</tests.order>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- Given a module descriptor, this plugin reads it with Maven's own JDK, which may be
                 too old for it. JDK 25's jar tool adds it below instead. -->
            <id>default-jar</id>
            <configuration>
              <excludes>
                <exclude>module-info.class</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <!-- Shares the crash simulator with the other modules' tests. -->
            <id>test-jar</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Maven resolves this jar even when tests are not compiled, so it must exist. -->
              <skip>false</skip>
              <includes>
                <include>io/nvlog/hostile/TappedHost*</include>
                <include>io/nvlog/sim/**</include>
                <include>io/nvlog/testing/**</include>
              </includes>
              <excludes>
                <exclude>**/*Test*.class</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>module-descriptor</id>
      <activation>
        <file>
          <exists>src/main/java/module-info.java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>add-module-descriptor</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>jar</executable>
                  <arguments>
                    <argument>--update</argument>
                    <argument>--file=${project.build.directory}/${project.build.finalName}.jar</argument>
                    <argument>--date=${project.build.outputTimestamp}</argument>
                    <argument>-C</argument>
                    <argument>${project.build.outputDirectory}</argument>
                    <argument>module-info.class</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
