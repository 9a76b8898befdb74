C     For compare_fortran.py: times the SMATRIX of a MadGraph standalone
C     folder. It takes the place of check_sa.f there.
C     Standard input: the seconds to run for, the number of events, and
C     their momenta. Output: events a second, and their mean value.
      PROGRAM SMATRIX_RATE
      IMPLICIT NONE
      INCLUDE 'nexternal.inc'
      REAL*8, ALLOCATABLE :: P(:,:,:)
      REAL*8 SECONDS, VALUE, TOTAL
      INTEGER EVENTS, K
      INTEGER*8 START, NOW, TICKS, DONE
      READ(*,*) SECONDS, EVENTS
      ALLOCATE(P(0:3,NEXTERNAL,EVENTS))
      DO K = 1, EVENTS
        READ(*,*) P(:,:,K)
      END DO
      CALL SETPARA('param_card.dat')
C     This first pass also teaches SMATRIX which helicities vanish.
      TOTAL = 0
      DO K = 1, EVENTS
        CALL SMATRIX(P(0,1,K), VALUE)
        TOTAL = TOTAL + VALUE
      END DO
      CALL SYSTEM_CLOCK(START, TICKS)
      NOW = START
      DONE = 0
      DO WHILE (NOW - START .LT. SECONDS*TICKS)
        DO K = 1, EVENTS
          CALL SMATRIX(P(0,1,K), VALUE)
        END DO
        DONE = DONE + EVENTS
        CALL SYSTEM_CLOCK(NOW)
      END DO
      WRITE(*,*) DBLE(DONE)*TICKS/(NOW - START), TOTAL/EVENTS
      END
