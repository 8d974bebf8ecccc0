//! What browsers see: the server with its play page, the game report, and the board that both draw.

mod board;
