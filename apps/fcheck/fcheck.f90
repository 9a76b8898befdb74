! cudacpp's fcheck, on the module `quiver`: the mean |M|^2 of the events of `check --common`.
program fcheck
  use, intrinsic :: ieee_arithmetic, only: ieee_is_finite
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, output_unit
  use quiver
  implicit none

  interface
    integer(c_int) function open_sampler(process, parameters, massless, events, sampler, error) &
        bind(c, name="qv_fcheck_open")
      import
      character(kind=c_char) :: process(*), error(*)
      type(qv_parameters) :: parameters
      integer(c_int), value :: massless
      integer(c_int64_t), value :: events
      type(c_ptr) :: sampler
    end function
    integer(c_int) function draw(sampler, count, momenta, error) bind(c, name="qv_fcheck_draw")
      import
      type(c_ptr), value :: sampler
      integer(c_int), value :: count
      real(c_double) :: momenta(*)
      character(kind=c_char) :: error(*)
    end function
    subroutine close_sampler(sampler) bind(c, name="qv_fcheck_close")
      import
      type(c_ptr), value :: sampler
    end subroutine
    integer(c_int) function find_parameters(process, model, card, parameters, error) &
        bind(c, name="qv_fcheck_parameters")
      import
      character(kind=c_char) :: process(*), model(*), card(*), error(*)
      type(qv_parameters) :: parameters
    end function
    ! Unlike STOP, it prints nothing.
    subroutine leave(status) bind(c, name="exit")
      import
      integer(c_int), value :: status
    end subroutine
  end interface

  character(*), parameter :: usage = "Usage: fcheck [--process P] [--model M] [--param-card F] " &
    //"[--backend B] [--rambo massive|massless] BLOCKS THREADS ITERATIONS"
  character(:), allocatable :: process, model, card, backend, rambo
  character(1024) :: message
  logical :: process_given = .false.
  integer(int64) :: numbers(3)
  type(qv_parameters) :: parameters
  type(qv_engine) :: engine

  call read_arguments()
  if (find_parameters(process//c_null_char, model//c_null_char, card//c_null_char, parameters, &
                      message) /= qv_ok) call fail(message)
  if (qv_open(engine, process, parameters, backend, message=message) /= qv_ok) call fail(message)
  write (*, *) "GPUBLOCKS=  ", int(numbers(1))
  write (*, *) "GPUTHREADS= ", int(numbers(2))
  write (*, *) "NITERATIONS=", int(numbers(3))
  call average(numbers(1)*numbers(2), product(numbers))
  call qv_close(engine)

contains

  subroutine fail(cause)
    character(*), intent(in) :: cause
    flush (output_unit)
    write (error_unit, "(2a)") "fcheck: error: ", cause(:min(len_trim(cause), scan(cause//c_null_char, c_null_char) - 1))
    call leave(1)
  end subroutine

  function argument(place)
    integer, intent(in) :: place
    character(:), allocatable :: argument
    integer :: length
    call get_command_argument(place, length=length)
    allocate (character(length) :: argument)
    if (length == 0) return
    call get_command_argument(place, argument)
    if (argument(length:) == achar(13)) argument = argument(:length - 1) ! from a script with CRLF
  end function

  subroutine set_flag(flag, value)
    character(*), intent(in) :: flag, value
    select case (flag)
    case ("--process")
      if (process_given .and. process /= value) write (error_unit, "(3a)") &
        "fcheck: warning: --process is given twice: '", value, "' counts"
      process = value
      process_given = .true.
    case ("--model")
      model = value
    case ("--param-card")
      card = value
    case ("--backend")
      backend = value
    case ("--rambo")
      rambo = value
      if (value /= "massive" .and. value /= "massless") &
        call fail("--rambo: '"//value//"' is not among the choices: massive, massless")
    case default
      call fail("unknown flag '"//flag//"'. "//usage)
    end select
    if (value == "") call fail(flag//" needs a value")
  end subroutine

  subroutine read_arguments()
    character(:), allocatable :: word
    integer :: place, found, equals
    process = "ee_mumu"
    model = "sm"
    card = ""
    rambo = "massive"
    found = 0
    place = 1
    do while (place <= command_argument_count())
      word = argument(place)
      equals = index(word, "=")
      if (word == "--help" .or. word == "-h") then
        write (*, "(a)") usage
        call leave(0)
      else if (index(word, "-") == 1 .and. equals > 0) then
        call set_flag(word(:equals - 1), word(equals + 1:))
      else if (index(word, "-") == 1) then
        place = place + 1
        call set_flag(word, argument(place))
      else if (verify(word, "0123456789") /= 0 .or. verify(word, "0") == 0 .or. len(word) > 9) then
        call fail("'"//word//"' is not a whole number from 1 to 999999999")
      else
        found = found + 1
        if (found <= 3) read (word, *) numbers(found)
      end if
      place = place + 1
    end do
    if (found /= 3) call fail("expected three numbers. "//usage)
    if (numbers(1)*numbers(2) > huge(numbers)/numbers(3)) call fail("that is over 2^63 events")
  end subroutine

  subroutine average(iteration_events, events)
    integer(int64), intent(in) :: iteration_events, events
    integer(int64), parameter :: at_once = 4096
    real(c_double), allocatable :: momenta(:, :, :), values(:), alpha_s(:)
    real(c_double) :: total
    type(c_ptr) :: sampler
    integer(int64) :: first, normal
    integer :: n, status

    if (open_sampler(process//c_null_char, parameters, merge(1, 0, rambo == "massless"), &
                     iteration_events, sampler, message) /= qv_ok) call fail(message)
    allocate (momenta(0:3, qv_particle_count(engine), at_once), values(at_once), alpha_s(at_once))
    alpha_s = parameters%alpha_s
    total = 0
    normal = 0
    do first = 0, events - 1, at_once
      n = int(min(at_once, events - first))
      if (draw(sampler, n, momenta, message) /= qv_ok) call fail(message)
      status = qv_evaluate(engine, momenta(:, :, :n), values, alpha_s, message=message)
      if (status /= qv_ok .and. status /= qv_bad_result) call fail(message)
      total = total + sum(values(:n), mask=ieee_is_finite(values(:n)))
      normal = normal + count(ieee_is_finite(values(:n)))
    end do
    call close_sampler(sampler)
    write (*, *) "Average Matrix Element:", total/real(max(normal, 1_int64), c_double)
    write (*, *) "Abnormal MEs:", events - normal
    if (normal < events) call fail("some matrix elements are not finite")
  end subroutine
end program
