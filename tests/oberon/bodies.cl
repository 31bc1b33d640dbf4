typedef float Mass;

typedef struct {
  Mass mass;
  int number;
} Body;
