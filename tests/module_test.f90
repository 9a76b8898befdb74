! Every procedure of the module, against the first event of gg_ttg.flows.txt in the given folder.
program module_test
  use quiver
  implicit none
  type(qv_parameters) :: parameters
  type(qv_engine) :: engine
  character(1000) :: folder, line, message
  character(10) :: word
  double precision :: p(0:3, 5, 1), alpha_s(1), values(1), rows(32, 1), weights(6, 1), truth
  double precision :: spread_out(4)
  integer :: unit, index, compared, expected(5), found(5), tags(2, 5), helicity(1), flow(1)

  p = 0
  call get_command_argument(1, folder)
  call require(qv_read_card(trim(folder)//"/card2.dat", parameters) == qv_ok)
  call require(abs(parameters%top_mass - 172.5d0) + abs(parameters%alpha_s - 0.118d0) < 1d-15)
  call require(abs(parameters%higgs_mass - 125) + abs(parameters%top_yukawa - 172.5d0) < 1d-15)
  call require(qv_read_card("absent", parameters, "gg_tt", message) == qv_io_failed)
  call require(message(:18) == "cannot read absent")
  call require(qv_open(engine, "gg_ttg", backend="scalar", isa="avx2") == qv_bad_input)
  call require(qv_open(engine, "gg_ttg", precision="half ", message=message) == qv_bad_input)
  call require(message(:17) == "precision: 'half'")
  call require(qv_evaluate(engine, p, values) == qv_bad_input)
  call require(qv_open(engine, "g g > t t~ g   ", backend="simd  ", threads=1) == qv_ok)
  call require(all(qv_get_particles(engine) == [21, 21, 6, -6, 21]))
  call require(qv_helicity_count(engine) == 32 .and. qv_flow_count(engine) == 6)
  call require(qv_get_flow(engine, 1, tags) == qv_ok .and. qv_get_flow(engine, 7, tags) /= qv_ok)
  call require(tags(1, 3) == tags(1, 1) .and. tags(2, 4) == tags(1, 5) .and. tags(2, 3) == 0)
  call require(qv_evaluate(engine, p(:, :4, :), values, message=message) == qv_bad_input)
  call require(message == "momenta needs the extents 4 5 1")
  call require(qv_evaluate(engine, p, values, flow_weights=rows) == qv_bad_input)
  call require(qv_evaluate(engine, p(:, :, :0), values) == qv_ok)
  parameters%z_mass = 90
  call require(qv_read_card(trim(folder)//"/card2.dat", parameters, "gg_tt") == qv_ok)
  call require(abs(parameters%z_mass - 90) < 1d-15)

  open (newunit=unit, file=trim(folder)//"/gg_ttg.flows.txt", action="read")
  compared = 0
  do
    read (unit, "(a)") line
    if (line(:8) == "event 2 ") exit
    if (line(:8) == "helicity") then
      read (line, *) word, index, expected
      call require(qv_get_helicity(engine, index, found) == qv_ok)
      call require(all(found == expected))
    else if (line(:5) == "event") then
      read (line, *) word, index, p, alpha_s, truth
      spread_out = alpha_s(1)
      call require(qv_evaluate(engine, p, values, alpha_s, rows, weights, [0d0], [1d0], helicity, &
                               flow) == qv_ok)
      call require(abs(values(1)/truth - 1) < 1d-9 .and. helicity(1) == 1 .and. flow(1) == 6)
      call pass_on(spread_out(1::2))
      call require(abs(values(1)/truth - 1) < 1d-9)
      call pass_on()
    else if (line(:3) == "me2") then
      read (line, *) word, index, truth
      call compare(rows(index, 1))
    else if (line(:5) == "jamp2") then
      read (line, *) word, index, truth
      call compare(weights(index, 1))
    end if
  end do
  call qv_close(engine)
  call qv_close(engine)
  print "(a, i0)", "compared ", compared

contains
  subroutine require(holds)
    logical, intent(in) :: holds
    if (.not. holds) error stop "a requirement failed"
  end subroutine

  subroutine pass_on(running, all_rows, chosen)
    double precision, optional :: running(:), all_rows(:, :)
    integer, optional :: chosen(:)
    call require(qv_evaluate(engine, p, values, running, all_rows, helicity=chosen) == qv_ok)
  end subroutine

  subroutine compare(value)
    double precision, intent(in) :: value
    call require(abs(value/truth - 1) < 1d-9)
    compared = compared + 1
  end subroutine
end program
