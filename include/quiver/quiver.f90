! Quiver for Fortran. quiver.h and docs/library.md describe each procedure.
!
! Strings are Fortran's, and their trailing blanks do not count. The number of events is the last
! extent of the momenta. A procedure that can fail returns a status and, if given `message`, the
! cause.
module quiver
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: qv_default_parameters, qv_read_card, qv_open, qv_close, qv_evaluate
  public :: qv_particle_count, qv_helicity_count, qv_flow_count
  public :: qv_get_particles, qv_get_helicity, qv_get_flow

  integer, parameter, public :: qv_ok = 0, qv_bad_input = 1, qv_unavailable = 2, &
    qv_no_memory = 3, qv_io_failed = 4, qv_device_failed = 5, qv_bad_result = 6

  type, bind(c), public :: qv_parameters
    integer(c_size_t) :: size = 0
    real(c_double) :: top_mass, top_width, bottom_mass, z_mass, z_width, w_width
    real(c_double) :: inverse_alpha, fermi_constant, alpha_s
    real(c_double) :: tau_mass, higgs_mass, higgs_width
    real(c_double) :: bottom_yukawa, top_yukawa, tau_yukawa ! NaN follows the pole mass
    real(c_double) :: ckm_lambda, ckm_a, ckm_rho, ckm_eta
  end type

  type, public :: qv_engine
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: c_error
    character(kind=c_char) :: message(1024) = c_null_char
  end type

  type, bind(c) :: c_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: backend = c_null_ptr, isa = c_null_ptr
    integer(c_int) :: threads = 0, device = 0
    type(c_ptr) :: precision = c_null_ptr
  end type

  type, bind(c) :: c_details
    integer(c_size_t) :: size = 0
    type(c_ptr) :: helicity_values = c_null_ptr, flow_weights = c_null_ptr
    type(c_ptr) :: helicity_random = c_null_ptr, flow_random = c_null_ptr
    type(c_ptr) :: helicity = c_null_ptr, flow = c_null_ptr
  end type

  abstract interface
    pure integer(c_int) function c_counter(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end function
    integer(c_int) function c_getter(engine, index, array, error) bind(c)
      import
      type(c_ptr), value :: engine
      integer(c_int), value :: index
      integer(c_int) :: array(*)
      type(c_error) :: error
    end function
  end interface
  procedure(c_counter), bind(c, name="qv_particle_count") :: c_particle_count
  procedure(c_counter), bind(c, name="qv_helicity_count") :: c_helicity_count
  procedure(c_counter), bind(c, name="qv_flow_count") :: c_flow_count
  procedure(c_getter), bind(c, name="qv_get_helicity") :: c_get_helicity
  procedure(c_getter), bind(c, name="qv_get_flow") :: c_get_flow

  interface
    subroutine c_init_parameters(parameters, size) bind(c, name="qv_init_parameters")
      import
      type(qv_parameters) :: parameters
      integer(c_size_t), value :: size
    end subroutine
    integer(c_int) function c_read_card(path, process, parameters, error) &
        bind(c, name="qv_read_card")
      import
      character(kind=c_char) :: path(*)
      type(c_ptr), value :: process
      type(qv_parameters) :: parameters
      type(c_error) :: error
    end function
    integer(c_int) function c_open(process, parameters, options, engine, error) &
        bind(c, name="qv_open")
      import
      character(kind=c_char) :: process(*)
      type(qv_parameters) :: parameters
      type(c_options) :: options
      type(c_ptr) :: engine
      type(c_error) :: error
    end function
    subroutine c_close(engine) bind(c, name="qv_close")
      import
      type(c_ptr), value :: engine
    end subroutine
    subroutine c_get_particles(engine, codes) bind(c, name="qv_get_particles")
      import
      type(c_ptr), value :: engine
      integer(c_int) :: codes(*)
    end subroutine
    integer(c_int) function c_evaluate(engine, count, momenta, alpha_s, values, details, error) &
        bind(c, name="qv_evaluate_details")
      import
      type(c_ptr), value :: engine, alpha_s
      integer(c_size_t), value :: count
      real(c_double), intent(in) :: momenta(*)
      real(c_double) :: values(*)
      type(c_details) :: details
      type(c_error) :: error
    end function
  end interface

contains

  subroutine give_message(error, message)
    type(c_error), intent(in) :: error
    character(*), intent(out), optional :: message
    integer :: k
    if (.not. present(message)) return
    message = ""
    do k = 1, min(len(message), size(error%message))
      if (error%message(k) == c_null_char) exit
      message(k:k) = error%message(k)
    end do
  end subroutine

  ! `storage` keeps the C string that the result points to.
  type(c_ptr) function c_text(text, storage)
    character(*), intent(in), optional :: text
    character(kind=c_char), allocatable, target, intent(out) :: storage(:)
    c_text = c_null_ptr
    if (.not. present(text)) return
    storage = transfer(trim(text)//c_null_char, [c_null_char])
    c_text = c_loc(storage)
  end function

  ! Notes a fault unless an array has the extents that it needs. Its last extent may be larger.
  subroutine check_shape(name, found, needed, status, message)
    character(*), intent(in) :: name
    integer, intent(in) :: found(:), needed(:)
    integer, intent(inout) :: status
    character(*), intent(inout), optional :: message
    character(200) :: text
    integer :: last
    last = size(found)
    if (status /= qv_ok) return
    if (all(found(:last - 1) == needed(:last - 1)) .and. found(last) >= needed(last)) return
    status = qv_bad_input
    write (text, "(2a, *(1x, i0))") name, " needs the extents", needed
    if (present(message)) message = text
  end subroutine

  type(qv_parameters) function qv_default_parameters() result(parameters)
    call c_init_parameters(parameters, c_sizeof(parameters))
  end function

  integer function qv_read_card(path, parameters, process, message) result(status)
    character(*), intent(in) :: path
    type(qv_parameters), intent(inout) :: parameters
    character(*), intent(in), optional :: process
    character(*), intent(out), optional :: message
    character(kind=c_char), allocatable, target :: text(:)
    type(c_error) :: error
    if (parameters%size == 0) parameters = qv_default_parameters()
    status = c_read_card(trim(path)//c_null_char, c_text(process, text), parameters, error)
    call give_message(error, message)
  end function

  integer function qv_open(engine, process, parameters, backend, isa, threads, device, message, &
                           precision) result(status)
    type(qv_engine), intent(out) :: engine
    character(*), intent(in) :: process
    type(qv_parameters), intent(in), optional :: parameters
    character(*), intent(in), optional :: backend, isa, precision
    integer, intent(in), optional :: threads, device
    character(*), intent(out), optional :: message
    character(kind=c_char), allocatable, target :: backend_text(:), isa_text(:), precision_text(:)
    type(qv_parameters) :: chosen
    type(c_options) :: options
    type(c_error) :: error
    chosen = qv_default_parameters()
    if (present(parameters)) chosen = parameters
    options%size = c_sizeof(options)
    options%backend = c_text(backend, backend_text)
    options%isa = c_text(isa, isa_text)
    options%precision = c_text(precision, precision_text)
    if (present(threads)) options%threads = threads
    if (present(device)) options%device = device
    status = c_open(trim(process)//c_null_char, chosen, options, engine%handle, error)
    call give_message(error, message)
  end function

  subroutine qv_close(engine)
    type(qv_engine), intent(inout) :: engine
    call c_close(engine%handle)
    engine%handle = c_null_ptr
  end subroutine

  pure integer function qv_particle_count(engine)
    type(qv_engine), intent(in) :: engine
    qv_particle_count = c_particle_count(engine%handle)
  end function

  pure integer function qv_helicity_count(engine)
    type(qv_engine), intent(in) :: engine
    qv_helicity_count = c_helicity_count(engine%handle)
  end function

  pure integer function qv_flow_count(engine)
    type(qv_engine), intent(in) :: engine
    qv_flow_count = c_flow_count(engine%handle)
  end function

  function qv_get_particles(engine) result(codes)
    type(qv_engine), intent(in) :: engine
    integer(c_int), allocatable :: codes(:)
    allocate (codes(qv_particle_count(engine)))
    call c_get_particles(engine%handle, codes)
  end function

  integer function qv_get_helicity(engine, index, helicities, message) result(status)
    type(qv_engine), intent(in) :: engine
    integer, intent(in) :: index
    integer(c_int), intent(inout), contiguous :: helicities(:)
    character(*), intent(out), optional :: message
    type(c_error) :: error
    status = qv_ok
    call check_shape("helicities", shape(helicities), [qv_particle_count(engine)], status, message)
    if (status /= qv_ok) return
    status = c_get_helicity(engine%handle, index, helicities, error)
    call give_message(error, message)
  end function

  integer function qv_get_flow(engine, index, tags, message) result(status)
    type(qv_engine), intent(in) :: engine
    integer, intent(in) :: index
    integer(c_int), intent(inout), contiguous :: tags(:, :)
    character(*), intent(out), optional :: message
    type(c_error) :: error
    status = qv_ok
    call check_shape("tags", shape(tags), [2, qv_particle_count(engine)], status, message)
    if (status /= qv_ok) return
    status = c_get_flow(engine%handle, index, tags, error)
    call give_message(error, message)
  end function

  integer function qv_evaluate(engine, momenta, values, alpha_s, helicity_values, flow_weights, &
      helicity_random, flow_random, helicity, flow, message) result(status)
    type(qv_engine), intent(in) :: engine
    real(c_double), intent(in), contiguous :: momenta(:, :, :)
    real(c_double), intent(inout), contiguous :: values(:)
    real(c_double), intent(in), optional :: alpha_s(:), helicity_random(:), flow_random(:)
    real(c_double), intent(inout), optional :: helicity_values(:, :), flow_weights(:, :)
    integer(c_int), intent(inout), optional :: helicity(:), flow(:)
    character(*), intent(out), optional :: message
    integer :: events

    status = qv_ok
    events = size(momenta, 3)
    if (c_associated(engine%handle)) &
      call need("momenta", shape(momenta), [4, qv_particle_count(engine), events])
    call need("values", shape(values), [events])
    if (present(alpha_s)) call need("alpha_s", shape(alpha_s), [events])
    if (present(helicity_values)) &
      call need("helicity_values", shape(helicity_values), [qv_helicity_count(engine), events])
    if (present(flow_weights)) &
      call need("flow_weights", shape(flow_weights), [qv_flow_count(engine), events])
    if (present(helicity_random)) call need("helicity_random", shape(helicity_random), [events])
    if (present(flow_random)) call need("flow_random", shape(flow_random), [events])
    if (present(helicity)) call need("helicity", shape(helicity), [events])
    if (present(flow)) call need("flow", shape(flow), [events])
    if (status == qv_ok) &
      call evaluate(alpha_s, helicity_values, flow_weights, helicity_random, flow_random, helicity, flow)
  contains
    subroutine need(name, found, needed)
      character(*), intent(in) :: name
      integer, intent(in) :: found(:), needed(:)
      call check_shape(name, found, needed, status, message)
    end subroutine

    ! Assumed sizes make the arrays contiguous. With that attribute instead, gfortran 12 crashes
    ! when a caller passes on an optional array that is absent.
    subroutine evaluate(running, rows, weights, row_random, weight_random, row, chosen_flow)
      real(c_double), intent(in), target, optional :: running(*), row_random(*), weight_random(*)
      real(c_double), intent(inout), target, optional :: rows(*), weights(*)
      integer(c_int), intent(inout), target, optional :: row(*), chosen_flow(*)
      type(c_details) :: details
      type(c_error) :: error
      details = c_details(c_sizeof(details), address(rows), address(weights), address(row_random), &
                          address(weight_random), address(row), address(chosen_flow))
      status = c_evaluate(engine%handle, int(events, c_size_t), momenta, address(running), values, &
                          details, error)
      call give_message(error, message)
    end subroutine

    type(c_ptr) function address(array)
      type(*), target, optional :: array(*)
      address = c_null_ptr
      if (present(array) .and. events > 0) address = c_loc(array)
    end function
  end function
end module
