@echo off
rem Starts Accrete. JAVA_HOME picks the JVM, and ACCRETE_OPTS adds options to it.
setlocal
set "ACCRETE_JAVA=java"
if defined JAVA_HOME set "ACCRETE_JAVA=%JAVA_HOME%\bin\java.exe"
"%ACCRETE_JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable ^
  -Dfile.encoding=UTF-8 -Dsun.misc.unsafe.memory.access=allow -Djfr.unsupported.vm=true %ACCRETE_OPTS% ^
  "-Daccrete.lib=%~dp0..\lib" -jar "%~dp0..\lib\accrete.jar" %*
exit /b %ERRORLEVEL%
